#pragma once

#include "Analysis/WallLoads/WallLoads.h"
#include "Toolkit/Walls/OuterFaces.h"

namespace gyre::GYRE_BACKEND {

/// Sets the result's points, cells and patches from these outer faces. Collective.
void DeliverWallGeometry(DeviceMesh& mesh, Span<const Index> walls, WallLoads& result);

} // namespace gyre::GYRE_BACKEND
