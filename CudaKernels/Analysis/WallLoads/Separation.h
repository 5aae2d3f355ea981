#pragma once

#include "Analysis/WallLoads/WallLoads.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// `shear` has one for each of this rank's outer faces, and is NaN on those that are no walls. Each line
/// comes out whole on one of the ranks that it crosses. Collective.
SeparationLines FindSeparationLines(DeviceMesh& mesh, Span<const Vec3> shear, double minimumLength);

} // namespace gyre::GYRE_BACKEND
