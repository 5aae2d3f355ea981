#include "Toolkit/Advection/Advect.h"

#include "Mesh/Locate/Folding.h"
#include "Toolkit/Advection/PathEnds.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// In a solid mesh each particle is set back by the distance that it gained in gaps, or a front would wrinkle
/// there.
void AdvectBatch(const MeshLocator& meshLocator, const TraceParameters& params,
                 Buffer<ParticleState> particles, Span<Particle> tracers) {
  FoldStarts(meshLocator, params, particles.Write());
  const Buffer<PathEnd> endBuffer = TraceToEnds(meshLocator, params, std::move(particles));
  const Span<const PathEnd> ends = endBuffer.Read();
  const bool isSolid = meshLocator.Locate().solids.mesh.dimension == 3;
  ForEach(
      "move points", ends.Count(), GYRE_LAMBDA(Index i) {
        const PathEnd& end = ends[i];
        const auto reason = static_cast<Reason>(end.reason);
        if (reason == Reason::NotStarted) {
          tracers[i] = {tracers[i].position, {}, kNone, end.reason};
        } else if (isSolid && reason == Reason::Length && MaxAbs(end.gapOffset) > 0) {
          tracers[i] = {end.toWorld(end.at) - end.gapOffset, {}, end.rank, end.reason};
        } else {
          tracers[i] = {end.toWorld(end.at), end.where, end.rank, end.reason};
        }
      });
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
  return Expand<Index>("keep points", listed.Count(), keep).items;
}

} // namespace

void Advect(const LoadedFlow& flow, Span<Particle> tracers, double time, const TraceOptions& options) {
  const DeviceFlow& loaded = DeviceFlow::From(flow);
  TraceParameters params = MakeTraceParameters(loaded, options);
  params.onlyEnds = true;
  params.wraps = false;
  // A cell location does not tell which copy of a repeating mesh a point lies in.
  const bool keepsCellLocations = !loaded.CellLocator().Boundaries().Repeats();
  const double duration = options.interval->endTime - time;
  const double requestedStep = options.steps.initial;
  const Index rank = Ranks().Rank();
  for (Index first = 0; Ranks().Any(first < tracers.Count());) {
    const Index count = std::min(kMaxInBatch, tracers.Count() - first);
    const auto start = GYRE_LAMBDA(Index i) {
      const Particle& item = tracers[first + i];
      ParticleState particle =
          ParticleState::AtSeed({rank, i}, item.position, time, 1, requestedStep, duration);
      if (item.rank != kNone && item.where.cell != kNone && keepsCellLocations) {
        particle.state.at = item.position;
        particle.state.where = item.where;
        particle.state.originRank = item.rank;
        particle.state.status = item.rank == rank ? TraceStatus::Running : TraceStatus::Returning;
      }
      return particle;
    };
    AdvectBatch(loaded.CellLocator(), params, Tabulate<ParticleState>("start points", count, start),
                tracers.Slice(first, count));
    first += count;
  }
}

void ClampToMesh(const LoadedFlow& flow, Span<const Vec3> origins, Span<Vec3> points) {
  const MeshLocator& meshLocator = DeviceFlow::From(flow).CellLocator();
  const Buffer<Index> moved = Select(
      "list moved points", points.Count(),
      GYRE_LAMBDA(Index p) { return MaxAbs(points[p] - origins[p]) > 0; });
  const Buffer<Index> strayBuffer =
      KeepWhere(meshLocator, KeepWhere(meshLocator, moved.Read(), points, false).Read(), origins, true);
  const Span<const Index> strays = strayBuffer.Read();
  if (!Ranks().Any(!strays.Empty())) {
    return;
  }
  // A GPU, or an exchange between ranks, takes as long for many searches as for one, so several bisections
  // are tried at once.
  constexpr int kHalvings = 16;
  const int halvingsAtOnce = kOnGpu || Ranks().Size() > 1 ? 4 : 1;
  const int trials = (1 << halvingsAtOnce) - 1;
  Buffer<Vec3> stepBuffer = Tabulate<Vec3>(
      "return to origins", strays.Count(), GYRE_LAMBDA(Index i) {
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
        "bisect towards the boundary", strays.Count(), GYRE_LAMBDA(Index i) {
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
