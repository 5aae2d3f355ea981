#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Links each core point to the next through the cells on its two sides.
void LinkInCells(const MeshView& mesh, const Crossings& crossings, Span<CorePoint> corePoints);

/// Moves the core points of all ranks to the first, and links them across seams and across the couplings with
/// these transforms. Collective.
Buffer<CorePoint> GatherCorePoints(Buffer<CorePoint> own, Span<const Rigid> transforms);

} // namespace gyre::GYRE_BACKEND
