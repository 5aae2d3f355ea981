#include "Streamlines/Legs.h"

#include "Math/Morton.h"
#include "Mesh/Locate/Folding.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Walker>
void Advance(const Walker& walker, const TraceRules& rules, Span<Traveller> travellers,
             Span<const Index> chosen, FootprintRoom scratch, Span<Stretch> stretches) {
  const auto room = static_cast<Index>(scratch.footprints.Size() / chosen.Size());
  const auto advance = GYRE_LAMBDA(Index i) {
    Traveller& traveller = travellers[chosen[i]];
    Slope slopes[kMostStages];
    const Index firstPoint = traveller.course.points;
    const Index row = i * room;
    const FootprintRoom own{scratch.footprints.Slice(row, room), scratch.placements.Empty()
                                                                     ? Span<Placement>()
                                                                     : scratch.placements.Slice(row, room)};
    const Index count = Tracer<Walker>(walker, rules, traveller, slopes, own).Advance();
    stretches[i] = {traveller.owner.rank, traveller.owner.id, firstPoint, count, row};
  };
  ForEachLong("trace lines", chosen.Count(), 8 * room, advance);
}

/// Moves the footprints out of the scratch, and closes the gaps between the stretches.
void Pack(FootprintRoom scratch, Leg& leg) {
  const Span<Stretch> stretches = leg.stretches.Write();
  Index total = 0;
  const Buffer<Index> rowBuffer = OffsetsFromCounts(
      "count footprints", stretches.Count(), GYRE_LAMBDA(Index i) { return stretches[i].count; }, total);
  leg.footprints = Buffer<Footprint>(total);
  leg.placements = Buffer<Placement>(scratch.placements.Empty() ? 0 : total);
  const Span<Placement> placements = leg.placements.Write();
  const Span<const Index> rows = rowBuffer.Read();
  const Span<Footprint> packed = leg.footprints.Write();
  const Index room = leg.longest;
  leg.ForEachFootprint(
      "pack footprints", GYRE_LAMBDA(const Stretch& stretch, Index k) {
        const Index row = rows[stretch.row / room] + k;
        packed[row] = scratch.footprints[stretch.row + k];
        if (!placements.Empty()) {
          placements[row] = scratch.placements[stretch.row + k];
        }
      });
  ForEach(
      "pack stretches", stretches.Count(), GYRE_LAMBDA(Index i) { stretches[i].row = rows[i]; });
}

} // namespace

TraceRules MakeRules(const DeviceFlow& flow, const TraceOptions& options) {
  // Of the top speed.
  constexpr double kStagnantShare = 1e-12;
  const Terrain& terrain = flow.Ground();
  const BoundaryModel& boundaries = terrain.Boundaries();
  const DeviceFlow& later = options.interval ? DeviceFlow::From(*options.interval->later) : flow;
  return {{flow.Velocity(), later.Velocity(), TimeBlend::Of(options.interval), later.SolidWalls(),
           boundaries.revolution.form == Revolution::Form::Meridional},
          terrain.Locate(),
          terrain.ForeignBounds(),
          TableauOf(options.steps.integrator),
          options.steps,
          options.steps.mostError * Norm(terrain.Bounds().high - terrain.Bounds().low),
          options.terminalSpeed > 0 ? options.terminalSpeed : kStagnantShare * flow.ProperSpeed(),
          options.gapTolerance,
          Ranks().Rank(),
          options.crossesSeams,
          options.onlyEnds,
          !boundaries.couplings.empty() || boundaries.revolution.Exists(),
          options.wraps,
          boundaries.revolution};
}

void FoldStarts(const Terrain& terrain, const TraceRules& rules, Span<Traveller> travellers) {
  if (!terrain.Boundaries().Repeats()) {
    return;
  }
  const Buffer<Vec3> starts = Tabulate<Vec3>(
      "list starts", travellers.Count(), GYRE_LAMBDA(Index i) { return travellers[i].probe.point; });
  const Buffer<Rigid> foldBuffer = FoldIntoMesh(terrain, starts.Read(), !rules.wraps);
  const Span<const Rigid> folds = foldBuffer.Read();
  ForEach(
      "fold starts", travellers.Count(), GYRE_LAMBDA(Index i) {
        travellers[i].probe.point = folds[i](travellers[i].probe.point);
        travellers[i].passage.placement.toWorld = folds[i].Inverted();
      });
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
  Leg leg{Buffer<Stretch>(chosen.Size()), {}, {}, static_cast<Index>(scratch.Size() / chosen.Size())};
  Buffer<Placement> placements(terrain.Boundaries().Repeats() ? scratch.Size() : 0);
  const FootprintRoom room{scratch, placements.Write()};
  terrain.WithWalker(
      [&](const auto& walker) { Advance(walker, rules, travellers, chosen, room, leg.stretches.Write()); });
  Pack(room, leg);
  return leg;
}

} // namespace gyre::GYRE_BACKEND
