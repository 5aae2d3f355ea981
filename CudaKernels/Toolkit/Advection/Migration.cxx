#include "Toolkit/Advection/Migration.h"

namespace gyre::GYRE_BACKEND {
namespace {

void LocateOnThisRank(const Locator& locator, Span<ParticleState> particles) {
  constexpr int kCost = 64;
  const auto answer = GYRE_LAMBDA(Index i) {
    if (particles[i].state.status == TraceStatus::Seeking) {
      particles[i].Receive(locator.Find(particles[i].probe));
    }
  };
  ForEachLong("find starts", particles.Count(), kCost, answer);
}

std::vector<ParticleState> DownloadWaiting(Span<const ParticleState> particles) {
  const auto waits = GYRE_LAMBDA(const ParticleState& particle) {
    return particle.state.status != TraceStatus::Ended && !particle.state.IsUnderWay();
  };
  return Download(KeepIf("list waiting lines", particles, waits));
}

Buffer<ParticleState> KeepUnderWay(Span<const ParticleState> particles) {
  return KeepIf(
      "keep lines under way", particles,
      GYRE_LAMBDA(const ParticleState& particle) { return particle.state.IsUnderWay(); });
}

} // namespace

Buffer<ParticleState> MigrateParticles(const MeshLocator& meshLocator, Buffer<ParticleState> particles,
                                       const std::function<void(Span<ParticleState>)>& advance) {
  if (Ranks().Size() == 1) {
    LocateOnThisRank(meshLocator.Locate(), particles.Write());
    advance(particles.Write());
    return particles;
  }
  std::vector<ParticleState> waiting = DownloadWaiting(particles.Read());
  particles = KeepUnderWay(particles.Read());
  std::vector<Probe> probes;
  for (const ParticleState& particle : waiting) {
    if (particle.state.status == TraceStatus::Seeking) {
      probes.push_back(particle.probe);
    }
  }
  const std::vector<FoundOnRank> answers = meshLocator.FindOnAllRanks(probes);
  auto answer = answers.begin();
  std::vector<std::vector<ParticleState>> outgoing(Ranks().Size());
  for (ParticleState& particle : waiting) {
    std::int64_t rank = particle.state.originRank;
    if (particle.state.status == TraceStatus::Seeking) {
      particle.Receive(answer->found);
      rank = answer->found.Exists() ? answer->rank : Ranks().Rank();
      ++answer;
    } else {
      particle.state.status = TraceStatus::Running;
    }
    outgoing[rank].push_back(particle);
  }
  Buffer<ParticleState> arrivals =
      UploadJoined(Ranks().Exchange(std::move(outgoing), [&] { advance(particles.Write()); }));
  advance(arrivals.Write());
  return particles.Empty() ? std::move(arrivals) : Concatenate(particles.Read(), arrivals.Read());
}

} // namespace gyre::GYRE_BACKEND
