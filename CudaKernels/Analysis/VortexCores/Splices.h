#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// On the two sides of a mortar, or in meshes that overlap, a core is found in slightly different places. So
/// its parts end near each other, and are joined by nearness.

/// Marks the beads on mortars as ends. Where cells overlap, drops the beads that lie in cells of higher
/// precedence, and marks those next to them. `corePoints` are this rank's, one a crossing. Collective.
void MarkLooseEnds(const DeviceMesh& mesh, Span<const Crossing> crossings, Span<CorePoint> corePoints);

/// Joins the ends that face each other, swirl the same way, and are each other's nearest.
void SpliceEnds(Span<CorePoint> corePoints, Span<const Rigid> transforms);

} // namespace gyre::GYRE_BACKEND
