#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Links each core point to the next through the cells on its two sides.
void LinkInCells(const MeshView& mesh, const Crossings& crossings, Span<CorePoint> corePoints);

/// Links the chains across seams and periodic faces. Both sides of each must be on this rank.
Buffer<CorePoint> JoinTwins(Buffer<CorePoint> own, Span<const Rigid> transforms);

} // namespace gyre::GYRE_BACKEND
