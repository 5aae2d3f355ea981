#include "Analysis/Streamlines/SeedShare.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Core/Math/Hash.h"

#include <cmath>

namespace gyre {
namespace {

bool IsNumber(const Seed& seed) {
  return !std::isnan(seed[0] + seed[1] + seed[2]);
}

/// The rank on which a seed's copies meet.
std::size_t HomeOf(const Seed& seed) {
  std::uint64_t hash = 0;
  for (const double x : seed) {
    hash = on_cpu::Scramble(hash ^ std::hash<double>()(x));
  }
  return hash % Ranks().Size();
}

/// 1 for each seed that no lower rank has.
std::vector<std::vector<char>> MarkFirstCopies(const std::vector<std::vector<Seed>>& ofRanks) {
  std::vector<std::pair<Seed, std::size_t>> sorted;
  for (std::size_t rank = 0; rank < ofRanks.size(); ++rank) {
    for (const Seed& seed : ofRanks[rank]) {
      sorted.emplace_back(seed, rank);
    }
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::vector<char>> marks(ofRanks.size());
  for (std::size_t rank = 0; rank < ofRanks.size(); ++rank) {
    for (const Seed& seed : ofRanks[rank]) {
      const auto first = std::lower_bound(sorted.begin(), sorted.end(), std::pair(seed, std::size_t{0}));
      marks[rank].push_back(first->second == rank ? 1 : 0);
    }
  }
  return marks;
}

} // namespace

std::vector<Seed> DropCopies(std::vector<Seed> own) {
  if (Ranks().Sum(own.empty() ? 0 : 1) <= 1) {
    return own;
  }
  std::vector<std::vector<Seed>> outgoing(Ranks().Size());
  for (const Seed& seed : own) {
    if (IsNumber(seed)) {
      outgoing[HomeOf(seed)].push_back(seed);
    }
  }
  const std::vector<std::vector<char>> isFirst =
      Ranks().Exchange(MarkFirstCopies(Ranks().Exchange(std::move(outgoing))));
  std::vector<std::size_t> next(isFirst.size());
  std::vector<Seed> kept;
  for (const Seed& seed : own) {
    if (const std::size_t home = HomeOf(seed); !IsNumber(seed) || isFirst[home][next[home]++] != 0) {
      kept.push_back(seed);
    }
  }
  return kept;
}

SeedShare ShareSeeds(const std::vector<Seed>& own, int repeats) {
  const std::vector<Index> starts =
      Ranks().StartsOfRanks(CheckedIndex(static_cast<double>(own.size()), "seeds"), "seeds");
  SeedShare share;
  share.total = starts.back();
  const auto startOfShare = [&](int rank) {
    return DivideRoundingUp(share.total * repeats * rank, Ranks().Size());
  };
  share.first = startOfShare(Ranks().Rank());
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const std::size_t first = repeat * share.total + starts[Ranks().Rank()];
    const auto ownAt = [&](int rank) {
      return own.data() + (std::clamp(startOfShare(rank), first, first + own.size()) - first);
    };
    std::vector<std::vector<Seed>> outgoing(Ranks().Size());
    for (int rank = 0; rank < Ranks().Size(); ++rank) {
      outgoing[rank].assign(ownAt(rank), ownAt(rank + 1));
    }
    for (const std::vector<Seed>& ofRank : Ranks().Exchange(std::move(outgoing))) {
      share.seeds.insert(share.seeds.end(), ofRank.begin(), ofRank.end());
    }
  }
  return share;
}

} // namespace gyre
