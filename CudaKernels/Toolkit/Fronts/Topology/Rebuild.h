#pragma once

#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Topology/Crossings.h"

namespace gyre::GYRE_BACKEND {

/// Within a region of the grid, replaces the closed components by the surface between the inside and the
/// outside nodes. The region must hold all four cells around each edge on which the front is tangled. Returns
/// false, and changes nothing, where the front passes so close to a node or a line of the grid that the new
/// surface does not fit the old.
bool Rebuild(FrontMesh& front, const GridCrossingsView& crossings, const GridRegion& region,
             Index maxTriangles);

} // namespace gyre::GYRE_BACKEND
