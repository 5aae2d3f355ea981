#include "Streamlines/Carry.h"

#include "Mesh/Locate/Folding.h"
#include "Streamlines/Legs.h"
#include "Streamlines/Routing.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Arrival {
  Cargo cargo;
  Address owner;
};

/// Of the lines that have ended, on whichever rank, those that began here. Among solids each is set back by
/// what it gained in gaps, or a front would wrinkle there.
Buffer<Arrival> CollectArrivals(Span<const Traveller> travellers, bool isSolid, bool& hasWaiting) {
  const Index rank = Ranks().Rank();
  const auto list = GYRE_LAMBDA(Index i, Emit<Arrival> & emit) {
    const Course& course = travellers[i].course;
    if (course.status == Status::Ended) {
      const Vec3 lead = travellers[i].lead + travellers[i].startShift;
      const bool isSetBack = isSolid && course.reason == Reason::Length && MaxAbs(lead) > 0;
      const Vec3 end = travellers[i].passage.placement.toWorld(course.at);
      emit({{isSetBack ? end - lead : end, isSetBack ? Spot() : course.spot, rank,
             static_cast<Index>(course.reason)},
            travellers[i].owner});
    }
  };
  Buffer<Arrival> arrivals = Expand<Arrival>("list arrivals", travellers.Count(), list).items;
  hasWaiting = arrivals.Size() < travellers.Size();
  if (Ranks().Size() == 1) {
    return arrivals;
  }
  std::vector<std::vector<Arrival>> outgoing(Ranks().Size());
  for (const Arrival& arrival : Download(arrivals)) {
    outgoing[arrival.owner.rank].push_back(arrival);
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

void CarryBatch(const Terrain& terrain, const TraceRules& rules, Buffer<Traveller> travellers,
                Span<Cargo> cargo) {
  FoldStarts(terrain, rules, travellers.Write());
  for (bool hasWaiting = true; Ranks().Any(hasWaiting);) {
    travellers = Route(terrain, std::move(travellers));
    for (Buffer<Index> order; !(order = ListUnderWay(travellers.Read(), terrain.Bounds())).Empty();) {
      Buffer<Footprint> ends(order.Size());
      RunLeg(terrain, rules, travellers.Write(), order.Read(), ends.Write());
    }
    const Buffer<Arrival> arrivalBuffer =
        CollectArrivals(travellers.Read(), terrain.Locate().solids.mesh.dimension == 3, hasWaiting);
    const Span<const Arrival> arrivals = arrivalBuffer.Read();
    ForEach(
        "take arrivals", arrivals.Count(), GYRE_LAMBDA(Index i) {
          const Cargo& arrived = arrivals[i].cargo;
          Cargo& item = cargo[arrivals[i].owner.id];
          const bool wasFound = static_cast<Reason>(arrived.reason) != Reason::NotStarted;
          item = wasFound ? arrived : Cargo{item.position, {}, kNone, arrived.reason};
        });
  }
}

/// Those of the listed points for which FindInside() gives `wanted`.
Buffer<Index> KeepWhere(const Terrain& terrain, Span<const Index> listed, Span<const Vec3> points,
                        bool wanted) {
  const Buffer<Vec3> asked = Tabulate<Vec3>(
      "pick points", listed.Count(), GYRE_LAMBDA(Index i) { return points[listed[i]]; });
  const Buffer<std::uint8_t> answerBuffer = FindInside(terrain, asked.Read(), wanted);
  const Span<const std::uint8_t> answers = answerBuffer.Read();
  const auto keep = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    if ((answers[i] != 0) == wanted) {
      emit(listed[i]);
    }
  };
  return Expand<Index>("sort out points", listed.Count(), keep).items;
}

} // namespace

void Carry(const LoadedFlow& flow, Span<Cargo> cargo, double time, const TraceOptions& options) {
  constexpr std::size_t kMostInBatch = 1 << 19;
  const DeviceFlow& loaded = DeviceFlow::From(flow);
  TraceRules rules = MakeRules(loaded, options);
  rules.onlyEnds = true;
  rules.wraps = false;
  // A spot does not tell which copy of the mesh a point lies in.
  const bool keepsSpots = !loaded.Ground().Boundaries().Repeats();
  const double duration = options.interval->endTime - time;
  const double wish = options.steps.initial;
  const Index rank = Ranks().Rank();
  for (Index first = 0; Ranks().Any(first < cargo.Count());) {
    const auto count = static_cast<Index>(std::min(kMostInBatch, cargo.Size() - first));
    const auto start = GYRE_LAMBDA(Index i) {
      const Cargo& item = cargo[first + i];
      Traveller traveller = Traveller::Leaving({rank, first + i}, item.position, time, 1, wish, duration);
      if (item.rank != kNone && item.spot.cell != kNone && keepsSpots) {
        traveller.course.at = item.position;
        traveller.course.spot = item.spot;
        traveller.course.homeRank = item.rank;
        traveller.course.status = item.rank == rank ? Status::Running : Status::Returning;
      }
      return traveller;
    };
    CarryBatch(loaded.Ground(), rules, Tabulate<Traveller>("start points", count, start), cargo);
    first += count;
  }
}

void Confine(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points) {
  const Terrain& terrain = DeviceFlow::From(flow).Ground();
  const Buffer<Index> moved = Select(
      "list moved points", points.Count(),
      GYRE_LAMBDA(Index p) { return MaxAbs(points[p] - origins[p]) > 0; });
  const Buffer<Index> strayBuffer =
      KeepWhere(terrain, KeepWhere(terrain, moved.Read(), points, false).Read(), origins, true);
  const Span<const Index> strays = strayBuffer.Read();
  if (!Ranks().Any(!strays.Empty())) {
    return;
  }
  // A GPU, or a round between ranks, takes as long for many searches as for one.
  constexpr int kHalvings = 16;
  const int halvingsAtOnce = kOnGpu || Ranks().Size() > 1 ? 4 : 1;
  const int trials = (1 << halvingsAtOnce) - 1;
  Buffer<Vec3> stepBuffer = Tabulate<Vec3>(
      "go back", strays.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 move = points[strays[i]] - origins[strays[i]];
        points[strays[i]] = origins[strays[i]];
        return move / (trials + 1);
      });
  const Span<Vec3> steps = stepBuffer.Write();
  for (int halvings = 0; halvings < kHalvings; halvings += halvingsAtOnce) {
    const auto trialAt = GYRE_LAMBDA(Index i) {
      return points[strays[i / trials]] + steps[i / trials] * (1 + i % trials);
    };
    const Index count = CheckedIndex(static_cast<double>(trials) * strays.Count(), "trial points");
    const Buffer<std::uint8_t> answerBuffer =
        FindInside(terrain, Tabulate<Vec3>("place trials", count, trialAt).Read(), false);
    const Span<const std::uint8_t> isInside = answerBuffer.Read();
    ForEach(
        "near the boundary", strays.Count(), GYRE_LAMBDA(Index i) {
          int taken = 0;
          while (taken < trials && isInside[i * trials + taken] != 0) {
            ++taken;
          }
          points[strays[i]] += steps[i] * taken;
          steps[i] = steps[i] / (trials + 1);
        });
  }
}

} // namespace gyre::GYRE_BACKEND
