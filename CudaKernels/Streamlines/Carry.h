#pragma once

#include "Mesh/Terrain.h"
#include "Streamlines/Streamlines.h"

/// Moves points that live on the device, and draws no lines. All of it is collective: each rank passes its
/// own points, which may lie in any rank's cells.
namespace gyre::GYRE_BACKEND {

/// Takes the points from `time` to the end of the options' interval, and returns why each ended. One that lay
/// outside the mesh stays where it is.
Buffer<Reason> Carry(const LoadedFlow& flow, Span<Vec3> points, double time, const TraceOptions& options);

/// Takes each point that has left the flow's mesh back to where it did so, on the straight way from its
/// origin.
void Confine(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points);

} // namespace gyre::GYRE_BACKEND
