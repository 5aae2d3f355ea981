#include "Analysis/VortexCores/Owners.h"

#include "Core/Exec/Primitives/DisjointSets.h"

#include <map>

namespace gyre::GYRE_BACKEND {
namespace {

/// Where a chain may go on. Loose ends are stitched by their places, so they all share one key.
struct ChainEnd {
  std::uint64_t key;
  Address chain;
};

struct ChainLink {
  Address own;
  Address other;
};

struct ChainLabel {
  std::uint64_t label;
  std::int64_t chain;
};

/// For each core point, the first of its chain on this rank.
Buffer<Index> FindChains(Span<const CorePoint> corePoints) {
  const auto join = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    for (const Index link : corePoints[i].links) {
      sets.Join(i, link == kNone ? i : link / 2);
    }
  };
  return ConnectedRoots("find own chains", corePoints.Count(), corePoints.Count(), join);
}

/// The ends with one key meet at a rank that follows from it, which links each to the first of them.
std::vector<ChainLink> LinkChains(const std::vector<CorePoint>& corePoints,
                                  const std::vector<Index>& chains) {
  std::vector<std::vector<ChainEnd>> ends(Ranks().Size());
  for (std::size_t i = 0; i < corePoints.size(); ++i) {
    const auto add = [&](std::uint64_t key) {
      ends[Scramble(key) % ends.size()].push_back({key, {Ranks().Rank(), chains[i]}});
    };
    if (corePoints[i].seam != 0) {
      add(corePoints[i].seam);
    }
    if (SquaredNorm(corePoints[i].continuation) > 0) {
      add(0);
    }
  }
  std::map<std::uint64_t, Address> firsts;
  std::vector<std::vector<ChainLink>> outgoing(Ranks().Size());
  for (const std::vector<ChainEnd>& ofRank : Ranks().Exchange(std::move(ends))) {
    for (const ChainEnd& end : ofRank) {
      if (const auto [first, isNew] = firsts.emplace(end.key, end.chain); !isNew) {
        outgoing[end.chain.rank].push_back({end.chain, first->second});
        outgoing[first->second.rank].push_back({first->second, end.chain});
      }
    }
  }
  std::vector<ChainLink> links;
  for (const std::vector<ChainLink>& ofRank : Ranks().Exchange(std::move(outgoing))) {
    links.insert(links.end(), ofRank.begin(), ofRank.end());
  }
  return links;
}

/// Label propagation: each chain takes the least label of those that it is linked to, until none changes.
std::vector<std::uint64_t> LabelChains(const std::vector<ChainLink>& links, std::size_t count) {
  std::vector<std::uint64_t> labels(count);
  for (std::size_t i = 0; i < count; ++i) {
    labels[i] = Address{Ranks().Rank(), static_cast<Index>(i)}.Key();
  }
  for (bool hasChanged = true; Ranks().Any(hasChanged);) {
    std::vector<std::vector<ChainLabel>> offers(Ranks().Size());
    for (const ChainLink& link : links) {
      offers[link.other.rank].push_back({labels[link.own.id], link.other.id});
    }
    hasChanged = false;
    for (const std::vector<ChainLabel>& ofRank : Ranks().Exchange(std::move(offers))) {
      for (const auto& [label, chain] : ofRank) {
        hasChanged = hasChanged || label < labels[chain];
        labels[chain] = std::min(labels[chain], label);
      }
    }
  }
  return labels;
}

std::vector<Index> ChooseOwners(Span<const CorePoint> onDevice, const std::vector<CorePoint>& corePoints,
                                int owners) {
  std::vector<Index> ranks(corePoints.size());
  if (owners > 1) {
    const std::vector<Index> chains = Download(FindChains(onDevice));
    const std::vector<std::uint64_t> labels = LabelChains(LinkChains(corePoints, chains), chains.size());
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      // Neighbouring ranks share a machine's memory, so the owners lie apart.
      ranks[i] = static_cast<Index>(Scramble(labels[chains[i]]) % owners * Ranks().Size() / owners);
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
