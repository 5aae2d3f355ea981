#include "Streamlines/Routing.h"

namespace gyre::GYRE_BACKEND {
namespace {

void AnswerAlone(const Locator& locator, Span<Traveller> travellers) {
  constexpr int kCost = 64;
  const auto answer = GYRE_LAMBDA(Index i) {
    if (travellers[i].course.status == Status::Seeking) {
      travellers[i].Receive(locator.Find(travellers[i].probe));
    }
  };
  ForEachLong("find starts", travellers.Count(), kCost, answer);
}

std::vector<Traveller> DownloadWaiting(Span<const Traveller> travellers) {
  const auto waits = GYRE_LAMBDA(const Traveller& traveller) {
    return traveller.course.status != Status::Ended;
  };
  return Download(KeepIf("list waiting lines", travellers, waits));
}

} // namespace

Buffer<Traveller> Route(const Terrain& terrain, Buffer<Traveller> travellers) {
  if (Ranks().Size() == 1) {
    AnswerAlone(terrain.Locate(), travellers.Write());
    return travellers;
  }
  const ProfiledStep step("route lines");
  std::vector<Traveller> waiting = DownloadWaiting(travellers.Read());
  travellers = {};
  std::vector<Probe> probes;
  for (const Traveller& traveller : waiting) {
    if (traveller.course.status == Status::Seeking) {
      probes.push_back(traveller.probe);
    }
  }
  const std::vector<FoundOnRank> answers = terrain.FindOnAllRanks(probes);
  auto answer = answers.begin();
  std::vector<std::vector<Traveller>> outgoing(Ranks().Size());
  for (Traveller& traveller : waiting) {
    std::int64_t rank = traveller.course.homeRank;
    if (traveller.course.status == Status::Seeking) {
      traveller.Receive(answer->found);
      rank = answer->found.Exists() ? answer->rank : Ranks().Rank();
      ++answer;
    } else {
      traveller.course.status = Status::Running;
    }
    outgoing[rank].push_back(traveller);
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

} // namespace gyre::GYRE_BACKEND
