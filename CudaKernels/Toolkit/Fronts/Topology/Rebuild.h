#pragma once

#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// Replaces the closed pieces within a region by the boundary between the grid's components. The region must
/// hold all four cells around each edge on which the front is tangled. Returns false, and changes nothing,
/// where the front meets a node or a line of the grid so closely that the two do not fit together.
bool Rebuild(FrontMesh& front, const GridCrossingsView& crossings, const GridRegion& region,
             Index maxTriangles);

} // namespace gyre::GYRE_BACKEND
