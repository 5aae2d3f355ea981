#pragma once

#include "Toolkit/Advection/TraceParameters.h"

namespace gyre::GYRE_BACKEND {

/// Where, when and why a particle's path ended.
struct PathEnd {
  /// In the mesh's coordinates.
  Vec3 at;
  /// The transform from there to those in which the particle began.
  Rigid toWorld;
  /// The distance that it gained in gaps between cells.
  Vec3 gapOffset;
  double time;
  /// Its cell, and the rank that has it.
  CellLocation where;
  Index rank;
  /// A Reason; wide so that the struct has no padding.
  Index reason;
};

/// A ParticleState is large, so no more than this many are made at once.
constexpr Index kMaxInBatch = 1 << 19;

/// Traces particles to their ends, on whichever ranks, and records no lines. Particle i must have the owner
/// {this rank, i}. Collective.
Buffer<PathEnd> TraceToEnds(const MeshLocator& meshLocator, const TraceParameters& params,
                            Buffer<ParticleState> particles);

} // namespace gyre::GYRE_BACKEND
