#include "Toolkit/Advection/Advect.h"

#include "Mesh/Locate/Folding.h"
#include "Toolkit/Advection/PathSegments.h"
#include "Toolkit/Advection/Routing.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Arrival {
  Particle carried;
  Address owner;
};

/// Of the lines that have ended, on whichever rank, those that began here. Among solids each is set back by
/// what it gained in gaps, or a front would wrinkle there.
Buffer<Arrival> CollectArrivals(Span<const ParticleState> particles, bool isSolid, bool& hasWaiting) {
  const Index rank = Ranks().Rank();
  const auto list = GYRE_LAMBDA(Index i, Emit<Arrival> & emit) {
    const IntegratorState& state = particles[i].state;
    if (state.status == Status::Ended) {
      const Vec3 lead = particles[i].lead + particles[i].startShift;
      const bool isSetBack = isSolid && state.reason == Reason::Length && MaxAbs(lead) > 0;
      const Vec3 end = particles[i].passage.placement.toWorld(state.at);
      emit({{isSetBack ? end - lead : end, isSetBack ? CellLocation() : state.where, rank,
             static_cast<Index>(state.reason)},
            particles[i].owner});
    }
  };
  Buffer<Arrival> arrivals = Expand<Arrival>("list arrivals", particles.Count(), list).items;
  hasWaiting = arrivals.Size() < particles.Size();
  if (Ranks().Size() == 1) {
    return arrivals;
  }
  std::vector<std::vector<Arrival>> outgoing(Ranks().Size());
  for (const Arrival& arrival : Download(arrivals)) {
    outgoing[arrival.owner.rank].push_back(arrival);
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

void AdvectBatch(const MeshLocator& meshLocator, const TraceRules& rules, Buffer<ParticleState> particles,
                 Span<Particle> carried) {
  FoldStarts(meshLocator, rules, particles.Write());
  for (bool hasWaiting = true; Ranks().Any(hasWaiting);) {
    particles = Route(meshLocator, std::move(particles));
    for (Buffer<Index> order; !(order = ListUnderWay(particles.Read(), meshLocator.Bounds())).Empty();) {
      Buffer<PathSample> ends(order.Size());
      RunSegment(meshLocator, rules, particles.Write(), order.Read(), ends.Write());
    }
    const Buffer<Arrival> arrivalBuffer =
        CollectArrivals(particles.Read(), meshLocator.Locate().solids.mesh.dimension == 3, hasWaiting);
    const Span<const Arrival> arrivals = arrivalBuffer.Read();
    ForEach(
        "take arrivals", arrivals.Count(), GYRE_LAMBDA(Index i) {
          const Particle& arrived = arrivals[i].carried;
          Particle& item = carried[arrivals[i].owner.id];
          const bool wasFound = static_cast<Reason>(arrived.reason) != Reason::NotStarted;
          item = wasFound ? arrived : Particle{item.position, {}, kNone, arrived.reason};
        });
  }
}

/// Those of the listed points for which FindInside() gives `wanted`.
Buffer<Index> KeepWhere(const MeshLocator& meshLocator, Span<const Index> listed, Span<const Vec3> points,
                        bool wanted) {
  const Buffer<Vec3> asked = Tabulate<Vec3>(
      "pick points", listed.Count(), GYRE_LAMBDA(Index i) { return points[listed[i]]; });
  const Buffer<std::uint8_t> answerBuffer = FindInside(meshLocator, asked.Read(), wanted);
  const Span<const std::uint8_t> answers = answerBuffer.Read();
  const auto keep = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    if ((answers[i] != 0) == wanted) {
      emit(listed[i]);
    }
  };
  return Expand<Index>("sort out points", listed.Count(), keep).items;
}

} // namespace

void Advect(const LoadedFlow& flow, Span<Particle> carried, double time, const TraceOptions& options) {
  constexpr std::size_t kMaxInBatch = 1 << 19;
  const DeviceFlow& loaded = DeviceFlow::From(flow);
  TraceRules rules = MakeRules(loaded, options);
  rules.onlyEnds = true;
  rules.wraps = false;
  // A spot does not tell which copy of the mesh a point lies in.
  const bool keepsCellLocations = !loaded.Ground().Boundaries().Repeats();
  const double duration = options.interval->endTime - time;
  const double wish = options.steps.initial;
  const Index rank = Ranks().Rank();
  for (Index first = 0; Ranks().Any(first < carried.Count());) {
    const auto count = static_cast<Index>(std::min(kMaxInBatch, carried.Size() - first));
    const auto start = GYRE_LAMBDA(Index i) {
      const Particle& item = carried[first + i];
      ParticleState particle =
          ParticleState::Leaving({rank, first + i}, item.position, time, 1, wish, duration);
      if (item.rank != kNone && item.where.cell != kNone && keepsCellLocations) {
        particle.state.at = item.position;
        particle.state.where = item.where;
        particle.state.homeRank = item.rank;
        particle.state.status = item.rank == rank ? Status::Running : Status::Returning;
      }
      return particle;
    };
    AdvectBatch(loaded.Ground(), rules, Tabulate<ParticleState>("start points", count, start), carried);
    first += count;
  }
}

void Confine(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points) {
  const MeshLocator& meshLocator = DeviceFlow::From(flow).Ground();
  const Buffer<Index> moved = Select(
      "list moved points", points.Count(),
      GYRE_LAMBDA(Index p) { return MaxAbs(points[p] - origins[p]) > 0; });
  const Buffer<Index> strayBuffer =
      KeepWhere(meshLocator, KeepWhere(meshLocator, moved.Read(), points, false).Read(), origins, true);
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
        FindInside(meshLocator, Tabulate<Vec3>("place trials", count, trialAt).Read(), false);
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
