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

Buffer<Index> ListUnderWay(Span<const Traveller> travellers, const Box& bounds) {
  constexpr Index kWorthSorting = 1024;
  constexpr int kBitsPerAxis = 8;
  Buffer<Index> listed = Select(
      "list lines under way", travellers.Count(),
      GYRE_LAMBDA(Index i) { return travellers[i].course.IsUnderWay(); });
  if (listed.Count() < kWorthSorting) {
    return listed;
  }
  const Span<const Index> unsorted = listed.Read();
  const MortonCurve curve(bounds, kBitsPerAxis);
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "key lines", unsorted.Count(),
      GYRE_LAMBDA(Index i) { return curve.KeyOf(travellers[unsorted[i]].course.at); });
  const Buffer<Index> originBuffer = SortKeys(keys, curve.Bits());
  const Span<const Index> origins = originBuffer.Read();
  return Tabulate<Index>(
      "order lines", unsorted.Count(), GYRE_LAMBDA(Index i) { return unsorted[origins[i]]; });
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
