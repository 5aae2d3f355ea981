#pragma once

#include "Streamlines/Parts.h"
#include "Streamlines/Tracer.h"

namespace gyre::GYRE_BACKEND {

/// What one launch added to some lines: a stretch each, whose rows are in `footprints`.
struct Leg {
  Buffer<Stretch> stretches;
  Buffer<Footprint> footprints;
  /// One a footprint, where the mesh repeats.
  Buffer<Placement> placements;
  /// No stretch is longer.
  Index longest = 0;

  /// Calls visit(stretch, k) for footprint k of each stretch.
  template <class Visit>
  void ForEachFootprint(const char* label, const Visit& visit) const {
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
void FoldStarts(const Terrain& terrain, const TraceRules& rules, Span<Traveller> travellers);

/// The travellers that can go on here, in an order that keeps neighbours together.
Buffer<Index> ListUnderWay(Span<const Traveller> travellers, const Box& bounds);

/// Advances the chosen travellers by as many points as `scratch` has room for.
Leg RunLeg(const Terrain& terrain, const TraceRules& rules, Span<Traveller> travellers,
           Span<const Index> chosen, Span<Footprint> scratch);

} // namespace gyre::GYRE_BACKEND
