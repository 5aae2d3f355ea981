#include "Analysis/VortexCores/Owners.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Ranks/SpreadSets.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// For each core point, the first of its chain on this rank.
Buffer<Index> FindChains(Span<const CorePoint> corePoints) {
  const auto join = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    for (const Index link : corePoints[i].links) {
      sets.Join(i, link == kNone ? i : link / 2);
    }
  };
  return ConnectedRoots("find own chains", corePoints.Count(), corePoints.Count(), join);
}

/// Where the chains may go on. Loose ends are stitched by their places, so they all share one key.
std::vector<Joint> ListEnds(const std::vector<CorePoint>& corePoints, const std::vector<Index>& chains) {
  std::vector<Joint> ends;
  for (std::size_t i = 0; i < corePoints.size(); ++i) {
    const auto add = [&](std::uint64_t key) {
      ends.push_back({key, static_cast<Index>(Scramble(key) % Ranks().Size()), chains[i]});
    };
    if (corePoints[i].seam != 0) {
      add(corePoints[i].seam);
    }
    if (SquaredNorm(corePoints[i].continuation) > 0) {
      add(0);
    }
  }
  return ends;
}

std::vector<Index> ChooseOwners(Span<const CorePoint> onDevice, const std::vector<CorePoint>& corePoints,
                                int owners) {
  std::vector<Index> ranks(corePoints.size());
  if (owners > 1) {
    const std::vector<Index> chains = Download(FindChains(onDevice));
    const SpreadSets cores(ListEnds(corePoints, chains));
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      // Neighbouring ranks share a machine's memory, so the owners lie apart.
      ranks[i] =
          static_cast<Index>(Scramble(cores.RootOf(chains[i]).Key()) % owners * Ranks().Size() / owners);
    }
  }
  return ranks;
}

} // namespace

Buffer<CorePoint> SendToOwners(Buffer<CorePoint> own, int owners) {
  if (Ranks().Size() == 1) {
    return own;
  }
  const std::vector<CorePoint> corePoints = Download(own);
  const std::vector<Index> ranks = ChooseOwners(own.Read(), corePoints, owners);
  std::vector<std::vector<CorePoint>> outgoing(Ranks().Size());
  std::vector<Index> places(corePoints.size());
  for (std::size_t i = 0; i < corePoints.size(); ++i) {
    places[i] = static_cast<Index>(outgoing[ranks[i]].size());
    outgoing[ranks[i]].push_back(corePoints[i]);
  }
  for (std::size_t i = 0; i < corePoints.size(); ++i) {
    for (Index& link : outgoing[ranks[i]][places[i]].links) {
      link = link == kNone ? kNone : 2 * places[link / 2] + link % 2;
    }
  }
  std::vector<CorePoint> all;
  for (const std::vector<CorePoint>& part : Ranks().Exchange(std::move(outgoing))) {
    CheckedIndex(2.0 * static_cast<double>(all.size() + part.size()), "core points");
    const auto firstPort = static_cast<Index>(2 * all.size());
    for (CorePoint corePoint : part) {
      for (Index& link : corePoint.links) {
        link += link != kNone ? firstPort : 0;
      }
      all.push_back(corePoint);
    }
  }
  return Upload(all);
}

} // namespace gyre::GYRE_BACKEND
