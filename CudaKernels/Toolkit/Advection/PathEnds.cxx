#include "Toolkit/Advection/PathEnds.h"

#include "Toolkit/Advection/Migration.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Arrival {
  PathEnd end;
  Address owner;
};

/// The particles that began on this rank and have ended on any.
Buffer<Arrival> CollectArrivals(Span<const ParticleState> particles, bool& hasWaiting) {
  const Index rank = Ranks().Rank();
  const auto list = GYRE_LAMBDA(Index i, Emit<Arrival> & emit) {
    const ParticleState& particle = particles[i];
    const IntegratorState& state = particle.state;
    if (state.status == TraceStatus::Ended) {
      emit({{state.at, particle.couplingState.placement.toWorld, particle.gapOffset + particle.startShift,
             state.time, state.where, rank, static_cast<Index>(state.reason)},
            particle.owner});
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

} // namespace

Buffer<PathEnd> TraceToEnds(const MeshLocator& meshLocator, const TraceParameters& params,
                            Buffer<ParticleState> particles) {
  Buffer<PathEnd> endBuffer(particles.Size());
  const Span<PathEnd> ends = endBuffer.Write();
  for (bool hasWaiting = true; Ranks().Any(hasWaiting);) {
    particles = MigrateParticles(meshLocator, std::move(particles), [&](Span<ParticleState> here) {
      for (Buffer<Index> order; !(order = ListUnderWay(here, meshLocator.Bounds())).Empty();) {
        Buffer<PathSample> unused(order.Size());
        RunSegment(meshLocator, params, here, order.Read(), unused.Write());
      }
    });
    const Buffer<Arrival> arrivalBuffer = CollectArrivals(particles.Read(), hasWaiting);
    const Span<const Arrival> arrivals = arrivalBuffer.Read();
    ForEach(
        "take arrivals", arrivals.Count(),
        GYRE_LAMBDA(Index i) { ends[arrivals[i].owner.id] = arrivals[i].end; });
  }
  return endBuffer;
}

} // namespace gyre::GYRE_BACKEND
