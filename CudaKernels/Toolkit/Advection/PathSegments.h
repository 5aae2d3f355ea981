#pragma once

#include "Toolkit/Advection/Stretch.h"
#include "Toolkit/Advection/Tracer.h"

namespace gyre::GYRE_BACKEND {

/// What one launch added to some lines: a stretch each, whose rows are in `pathSamples`.
struct PathSegment {
  Buffer<Stretch> stretches;
  Buffer<PathSample> pathSamples;
  /// One a footprint, where the mesh repeats.
  Buffer<Placement> placements;
  /// No stretch is longer.
  Index longest = 0;

  /// Calls visit(stretch, k) for footprint k of each stretch.
  template <class Visit>
  void ForEachPathSample(const char* label, const Visit& visit) const {
    const Span<const Stretch> all = stretches.Read();
    const Index width = longest;
    ForEach(
        label, all.Count() * width, GYRE_LAMBDA(Index i) {
          if (i % width < all[i / width].count) {
            visit(all[i / width], i % width);
          }
        });
  }
};

TraceRules MakeRules(const DeviceFlow& flow, const TraceOptions& options);

/// Where the mesh repeats, moves the travellers' starts into it. Collective.
void FoldStarts(const MeshLocator& meshLocator, const TraceRules& rules, Span<ParticleState> particles);

/// The travellers that can go on here, in an order that keeps neighbours together.
Buffer<Index> ListUnderWay(Span<const ParticleState> particles, const Box& bounds);

/// Advances the chosen travellers by as many points as `scratch` has room for.
PathSegment RunSegment(const MeshLocator& meshLocator, const TraceRules& rules, Span<ParticleState> particles,
                       Span<const Index> chosen, Span<PathSample> scratch);

} // namespace gyre::GYRE_BACKEND
