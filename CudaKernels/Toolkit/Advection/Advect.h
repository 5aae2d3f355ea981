#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/Flow.h"

/// Advects points that live on the device, and records no lines. Both functions are collective: each rank
/// passes its own points, which may lie in any rank's cells.
namespace gyre::GYRE_BACKEND {

struct Particle {
  Vec3 position;
  /// The particle's cell, and the rank that has it. Where the rank is kNone, the cell is searched for.
  CellLocation where;
  Index rank;
  /// The TerminationReason for which it ended; wide so that the struct has no padding.
  Index reason;
};

/// Advects the particles from `time` to the end of the options' interval. One that lay outside the mesh stays
/// where it is, without a rank. One that passes a periodic face goes on outside the mesh.
void Advect(const LoadedFlow& flow, Span<Particle> tracers, double time, const TraceOptions& options);

/// Moves each point that has left the flow's mesh back to the boundary, by bisection along the straight line
/// from its origin.
void ClampToMesh(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points);

} // namespace gyre::GYRE_BACKEND
