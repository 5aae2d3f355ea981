#include "Toolkit/Advection/Routing.h"

namespace gyre::GYRE_BACKEND {
namespace {

void AnswerAlone(const Locator& locator, Span<ParticleState> particles) {
  constexpr int kCost = 64;
  const auto answer = GYRE_LAMBDA(Index i) {
    if (particles[i].state.status == Status::Seeking) {
      particles[i].Receive(locator.Find(particles[i].probe));
    }
  };
  ForEachLong("find starts", particles.Count(), kCost, answer);
}

std::vector<ParticleState> DownloadWaiting(Span<const ParticleState> particles) {
  const auto waits = GYRE_LAMBDA(const ParticleState& particle) {
    return particle.state.status != Status::Ended;
  };
  return Download(KeepIf("list waiting lines", particles, waits));
}

} // namespace

Buffer<ParticleState> Route(const MeshLocator& meshLocator, Buffer<ParticleState> particles) {
  if (Ranks().Size() == 1) {
    AnswerAlone(meshLocator.Locate(), particles.Write());
    return particles;
  }
  const ProfiledStep step("route lines");
  std::vector<ParticleState> waiting = DownloadWaiting(particles.Read());
  particles = {};
  std::vector<Probe> probes;
  for (const ParticleState& particle : waiting) {
    if (particle.state.status == Status::Seeking) {
      probes.push_back(particle.probe);
    }
  }
  const std::vector<FoundOnRank> answers = meshLocator.FindOnAllRanks(probes);
  auto answer = answers.begin();
  std::vector<std::vector<ParticleState>> outgoing(Ranks().Size());
  for (ParticleState& particle : waiting) {
    std::int64_t rank = particle.state.homeRank;
    if (particle.state.status == Status::Seeking) {
      particle.Receive(answer->found);
      rank = answer->found.Exists() ? answer->rank : Ranks().Rank();
      ++answer;
    } else {
      particle.state.status = Status::Running;
    }
    outgoing[rank].push_back(particle);
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

} // namespace gyre::GYRE_BACKEND
