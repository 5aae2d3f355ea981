#include "Mesh/Topology/Skin/ForeignFacets.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The lists of a Skin, on the host.
struct HostSkin {
  std::vector<MergeCandidate> candidates;
  std::vector<Facet> facets;
  std::vector<Index> facetCandidates;
};

/// The facets that have a point near the rank, with their points numbered anew.
HostSkin PartNear(int rank, const HostSkin& skin, const Neighbourhood& neighbourhood) {
  std::vector<std::uint8_t> isNear(skin.candidates.size());
  std::transform(skin.candidates.begin(), skin.candidates.end(), isNear.begin(),
                 [&](const MergeCandidate& candidate) { return neighbourhood.IsNear(rank, candidate); });
  const auto firstOf = [&](const Facet& facet) {
    return skin.facetCandidates.begin() + facet.firstCandidate;
  };
  std::vector<const Facet*> chosen;
  std::size_t entries = 0;
  for (const Facet& facet : skin.facets) {
    if (std::any_of(firstOf(facet), firstOf(facet) + facet.size, [&](Index s) { return isNear[s] != 0; })) {
      chosen.push_back(&facet);
      entries += facet.size;
    }
  }
  HostSkin part;
  part.candidates.reserve(std::min(entries, skin.candidates.size()));
  part.facets.reserve(chosen.size());
  part.facetCandidates.reserve(entries);
  std::vector<Index> sentAs(skin.candidates.size(), kNone);
  for (const Facet* facet : chosen) {
    part.facets.emplace_back(*facet).firstCandidate = static_cast<Index>(part.facetCandidates.size());
    std::for_each_n(firstOf(*facet), facet->size, [&](Index s) {
      if (sentAs[s] == kNone) {
        sentAs[s] = static_cast<Index>(part.candidates.size());
        part.candidates.push_back(skin.candidates[s]);
      }
      part.facetCandidates.push_back(sentAs[s]);
    });
  }
  return part;
}

template <class T>
Buffer<T> JoinWithForeign(const std::vector<T>& own, const std::vector<std::vector<T>>& ofRanks) {
  HostColumn<T> column;
  column.AppendInPlace(own.size(), own.data());
  for (const std::vector<T>& list : ofRanks) {
    column.AppendInPlace(list.size(), list.data());
  }
  return Upload(column);
}

} // namespace

void AddForeignFacets(Skin& skin, const Neighbourhood& neighbourhood) {
  const ProfiledStep step("share skin");
  const HostSkin own{Download(std::exchange(skin.candidates, {})), Download(std::exchange(skin.facets, {})),
                     Download(std::exchange(skin.facetCandidates, {}))};
  std::vector<std::vector<MergeCandidate>> candidates(Ranks().Size());
  std::vector<std::vector<Facet>> facets(Ranks().Size());
  std::vector<std::vector<Index>> facetCandidates(Ranks().Size());
  for (const int rank : neighbourhood.RanksNear(own.candidates)) {
    HostSkin part = PartNear(rank, own, neighbourhood);
    candidates[rank] = std::move(part.candidates);
    facets[rank] = std::move(part.facets);
    facetCandidates[rank] = std::move(part.facetCandidates);
  }
  candidates = Ranks().Exchange(std::move(candidates));
  facets = Ranks().Exchange(std::move(facets));
  facetCandidates = Ranks().Exchange(std::move(facetCandidates));
  auto firstCandidate = static_cast<Index>(own.candidates.size());
  auto firstEntry = static_cast<Index>(own.facetCandidates.size());
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    const Index end =
        CheckedIndex(firstEntry + static_cast<double>(facetCandidates[rank].size()), "boundary entries");
    for (Facet& facet : facets[rank]) {
      facet.firstCandidate += firstEntry;
    }
    for (Index& s : facetCandidates[rank]) {
      s += firstCandidate;
    }
    firstCandidate += static_cast<Index>(candidates[rank].size());
    firstEntry = end;
  }
  skin.candidates = JoinWithForeign(own.candidates, candidates);
  skin.facets = JoinWithForeign(own.facets, facets);
  skin.facetCandidates = JoinWithForeign(own.facetCandidates, facetCandidates);
}

} // namespace gyre::GYRE_BACKEND
