#include "Streamlines/Legs.h"

#include "Math/Morton.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Walker>
void Advance(const Walker& walker, const TraceRules& rules, Span<Traveller> travellers,
             Span<const Index> chosen, Span<Footprint> scratch, Span<Stretch> stretches) {
  const auto room = static_cast<Index>(scratch.Size() / chosen.Size());
  const auto advance = GYRE_LAMBDA(Index i) {
    Traveller& traveller = travellers[chosen[i]];
    Slope slopes[kMostStages];
    const Index firstPoint = traveller.course.points;
    const Index row = i * room;
    const Index count = Tracer<Walker>(walker, rules, traveller, slopes).Advance(scratch.Slice(row, room));
    stretches[i] = {traveller.owner.rank, traveller.owner.id, firstPoint, count, row};
  };
  ForEachLong("trace lines", chosen.Count(), 8 * room, advance);
}

/// Moves the footprints out of the scratch, and closes the gaps between the stretches.
void Pack(Span<const Footprint> scratch, Leg& leg) {
  const Span<Stretch> stretches = leg.stretches.Write();
  Index total = 0;
  const Buffer<Index> rowBuffer = OffsetsFromCounts(
      "count footprints", stretches.Count(), GYRE_LAMBDA(Index i) { return stretches[i].count; }, total);
  leg.footprints = Buffer<Footprint>(total);
  const Span<const Index> rows = rowBuffer.Read();
  const Span<Footprint> packed = leg.footprints.Write();
  const Index room = leg.longest;
  leg.ForEachFootprint(
      "pack footprints", GYRE_LAMBDA(const Stretch& stretch, Index k) {
        packed[rows[stretch.row / room] + k] = scratch[stretch.row + k];
      });
  ForEach(
      "pack stretches", stretches.Count(), GYRE_LAMBDA(Index i) { stretches[i].row = rows[i]; });
}

} // namespace

TraceRules MakeRules(const DeviceFlow& flow, const TraceOptions& options) {
  // Of the top speed.
  constexpr double kStagnantShare = 1e-12;
  const Terrain& terrain = flow.Ground();
  const DeviceFlow& later = options.interval ? DeviceFlow::From(*options.interval->later) : flow;
  return {{flow.Velocity(), later.Velocity(), TimeBlend::Of(options.interval), later.SolidWalls()},
          terrain.Locate(),
          terrain.ForeignBounds(),
          TableauOf(options.steps.integrator),
          options.steps,
          options.steps.mostError * Norm(terrain.Bounds().high - terrain.Bounds().low),
          options.terminalSpeed > 0 ? options.terminalSpeed : kStagnantShare * flow.TopSpeed(),
          options.gapTolerance,
          Ranks().Rank(),
          options.crossesSeams,
          options.onlyEnds};
}

Buffer<Index> ListUnderWay(Span<const Traveller> travellers, const Box& bounds) {
  constexpr Index kWorthSorting = 1024;
  constexpr int kBitsPerAxis = 8;
  Buffer<Index> listed = Select(
      "list lines under way", travellers.Count(),
      GYRE_LAMBDA(Index i) { return travellers[i].course.IsUnderWay(); });
  if (listed.Count() < kWorthSorting) {
    return listed;
  }
  const MortonCurve curve(bounds, kBitsPerAxis);
  const auto placeOnCurve = GYRE_LAMBDA(Index i) {
    return curve.KeyOf(travellers[i].course.at);
  };
  return SortBy(listed.Read(), curve.Bits(), placeOnCurve).items;
}

Leg RunLeg(const Terrain& terrain, const TraceRules& rules, Span<Traveller> travellers,
           Span<const Index> chosen, Span<Footprint> scratch) {
  Leg leg{Buffer<Stretch>(chosen.Size()), {}, static_cast<Index>(scratch.Size() / chosen.Size())};
  terrain.WithWalker([&](const auto& walker) {
    Advance(walker, rules, travellers, chosen, scratch, leg.stretches.Write());
  });
  Pack(scratch, leg);
  return leg;
}

} // namespace gyre::GYRE_BACKEND
