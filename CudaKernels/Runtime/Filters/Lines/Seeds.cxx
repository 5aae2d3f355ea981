#include "Runtime/Filters/Lines/Seeds.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/Geometry.h"

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

/// Pieces share the points on their seams, so a seed that a lower rank has too is left out.
std::vector<Seed> JoinWithoutCopies(const std::vector<std::vector<Seed>>& ofRanks) {
  const auto isNumber = [](const Seed& seed) { return !std::isnan(seed[0] + seed[1] + seed[2]); };
  const auto hasSeeds = [](const std::vector<Seed>& seeds) { return !seeds.empty(); };
  const bool isSpread = std::count_if(ofRanks.begin(), ofRanks.end(), hasSeeds) > 1;
  std::vector<std::pair<Seed, std::size_t>> sorted;
  for (std::size_t rank = 0; isSpread && rank < ofRanks.size(); ++rank) {
    for (const Seed& seed : ofRanks[rank]) {
      if (isNumber(seed)) {
        sorted.emplace_back(seed, rank);
      }
    }
  }
  std::sort(sorted.begin(), sorted.end());
  std::vector<Seed> all;
  for (std::size_t rank = 0; rank < ofRanks.size(); ++rank) {
    std::copy_if(ofRanks[rank].begin(), ofRanks[rank].end(), std::back_inserter(all), [&](const Seed& seed) {
      return !isSpread || !isNumber(seed) ||
             std::lower_bound(sorted.begin(), sorted.end(), std::pair(seed, std::size_t{0}))->second == rank;
    });
  }
  return all;
}

} // namespace

std::vector<Seed> GatherSeeds(const Data& source) {
  const ProfiledStep step("gather seeds");
  RequireRoomForSeeds(source.Count(Location::Points), "seeds", "Use fewer.");
  std::vector<Seed> own;
  for (const auto& block : source.nodes) {
    const std::size_t first = own.size();
    const std::int64_t count = block->Count(Location::Points);
    own.resize(first + count);
    if (count > 0 && block->HasPoints()) {
      block->Find(GYRE_POINTS)->ReadReals(0, count, 3, reinterpret_cast<double*>(&own[first]));
      continue;
    }
    for (std::int64_t point = 0; point < count; ++point) {
      const on_cpu::Vec3 place = PointAt(*block, point);
      own[first + point] = {place[0], place[1], place[2]};
    }
  }
  if (Ranks().Size() == 1) {
    return own;
  }
  std::vector<Seed> all = JoinWithoutCopies(Ranks().AllGatherLists(own));
  CheckedIndex(static_cast<double>(all.size()), "seeds");
  return all;
}

} // namespace gyre
