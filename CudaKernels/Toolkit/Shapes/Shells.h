#pragma once

#include "Core/Exec/Memory/HostVector.h"
#include "Toolkit/Shapes/Text/Shapes.h"
#include "Toolkit/Spatial/WindingNumber.h"

namespace gyre::on_cpu {

/// A watertight surface, whose winding number is nonzero inside the solid and zero elsewhere.
struct ClosedSurface {
  HostVector<Triangle> triangles;
  /// The number of boundary edges around the holes that had to be filled.
  Index openEdges = 0;
};

/// Repairs a polygon soup into a solid: welds it, removes the walls between solids that touch, orients it,
/// fills its holes, and finds which shells are cavities. docs/volume-fractions.md gives the rules.
///
/// Only the winding number matters here, so the result need not be manifold. ConnectOutward() does the
/// opposite: it makes a manifold, and cuts a surface open where it must.
ClosedSurface CloseSurface(const PolygonSoup& soup);

} // namespace gyre::on_cpu
