#pragma once

#include "Toolkit/Shapes/Text/Shapes.h"
#include "Toolkit/Spatial/WindingNumber.h"

namespace gyre::on_cpu {

/// Triangles whose winding number is nonzero in the solid that a surface stands for, and zero elsewhere.
struct ClosedSurface {
  std::vector<Triangle> triangles;
  /// Around the holes that had to be capped.
  Index openEdges = 0;
};

/// docs/volume-fractions.md gives the rules.
ClosedSurface CloseSurface(const PolygonSoup& soup);

} // namespace gyre::on_cpu
