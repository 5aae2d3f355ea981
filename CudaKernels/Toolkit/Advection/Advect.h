#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/Flow.h"

/// Moves points that live on the device, and draws no lines. All of it is collective: each rank passes its
/// own points, which may lie in any rank's cells.
namespace gyre::GYRE_BACKEND {

struct Particle {
  Vec3 position;
  /// Where it lies, on which rank. Without a rank it is searched for.
  CellLocation where;
  Index rank;
  /// The Reason for which it ended; wide so that the struct has no padding.
  Index reason;
};

/// Takes the cargo from `time` to the end of the options' interval. What lay outside the mesh stays where it
/// is, without a rank. Beyond a periodic face it goes on outside the mesh.
void Advect(const LoadedFlow& flow, Span<Particle> carried, double time, const TraceOptions& options);

/// Takes each point that has left the flow's mesh back to where it did so, on the straight way from its
/// origin.
void Confine(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points);

} // namespace gyre::GYRE_BACKEND
