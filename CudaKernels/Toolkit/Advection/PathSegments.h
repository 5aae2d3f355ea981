#pragma once

#include "Toolkit/Advection/PathFragment.h"
#include "Toolkit/Advection/TraceParameters.h"

namespace gyre::GYRE_BACKEND {

/// What one launch added to some lines: one fragment each, whose rows are in `pathSamples`.
struct PathSegment {
  Buffer<PathFragment> fragments;
  Buffer<PathSample> pathSamples;
  /// One for each sample where the mesh repeats, and otherwise empty.
  Buffer<Placement> placements;
  /// An upper bound on the length of the fragments.
  Index longest = 0;

  /// Calls visit(fragment, k) for sample k of each fragment. The first and last samples of all fragments go
  /// together, since seeds and points on the boundary take another way through a kernel than the rest.
  template <class Visit>
  void ForEachPathSample(const char* label, const Visit& visit) const {
    const Span<const PathFragment> all = fragments.Read();
    const Index ends = 2 * all.Count();
    const Index inner = std::max(longest - 2, 0);
    ForEach(
        label, ends + all.Count() * inner, GYRE_LAMBDA(Index i) {
          const PathFragment& fragment = all[i < ends ? i % all.Count() : (i - ends) / inner];
          const bool isFirst = i < all.Count();
          const Index k = isFirst ? 0 : (i < ends ? fragment.count - 1 : 1 + (i - ends) % inner);
          if (isFirst ? fragment.count > 0 : k > 0 && (i < ends || k < fragment.count - 1)) {
            visit(fragment, k);
          }
        });
  }
};

TraceParameters MakeTraceParameters(const DeviceFlow& flow, const TraceOptions& options);

/// Where the mesh repeats, maps each particle's seed into it. Collective.
void FoldStarts(const MeshLocator& meshLocator, const TraceParameters& params, Span<ParticleState> particles);

/// The particles that can go on here, in Morton order so that neighbouring threads read the same cells.
Buffer<Index> ListUnderWay(Span<const ParticleState> particles, const Box& bounds);

/// Advances the chosen particles by as many points as `scratch` has room for.
PathSegment RunSegment(const MeshLocator& meshLocator, const TraceParameters& params,
                       Span<ParticleState> particles, Span<const Index> chosen, Span<PathSample> scratch);

} // namespace gyre::GYRE_BACKEND
