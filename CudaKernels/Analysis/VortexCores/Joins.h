#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Joins each bead to the next through the cells on its two sides.
void JoinInCells(const MeshView& mesh, const Crossings& crossings, Span<CorePoint> corePoints);

/// Moves the beads of all ranks to the first, and joins them across seams and the couplings with these
/// transforms. Collective.
Buffer<CorePoint> GatherCorePoints(Buffer<CorePoint> own, Span<const Rigid> transforms);

} // namespace gyre::GYRE_BACKEND
