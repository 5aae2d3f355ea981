#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// On the two sides of a mortar, or in meshes that overlap, a core is found in slightly different places. Its
/// parts then end near each other, and are stitched together by distance.

/// Marks the core points on mortars as loose ends. Where cells overlap, it drops the core points that lie in
/// cells of higher precedence, and marks their neighbours. `corePoints` are this rank's, one for each
/// crossing. Collective.
void MarkLooseEnds(const DeviceMesh& mesh, Span<const Crossing> crossings, Span<CorePoint> corePoints);

/// Joins the ends that face each other, swirl the same way, and are each other's nearest.
void StitchLooseEnds(Span<CorePoint> corePoints, Span<const Rigid> transforms);

} // namespace gyre::GYRE_BACKEND
