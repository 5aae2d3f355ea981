#include "Runtime/Filters/Lines/Seeds.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/Geometry.h"

#include <cmath>

namespace gyre {

std::vector<Seed> GatherSeeds(const Data& source) {
  const ProfiledStep step("gather seeds");
  RequireRoomForSeeds(source.Count(Location::Points), "seeds", "Use fewer.");
  std::vector<Seed> own;
  for (const auto& block : source.nodes) {
    for (std::int64_t point = 0, count = block->Count(Location::Points); point < count; ++point) {
      const on_cpu::Vec3 place = PointAt(*block, point);
      own.push_back({place[0], place[1], place[2]});
    }
  }
  if (Ranks().Size() == 1) {
    return own;
  }
  const auto isNumber = [](const Seed& seed) { return !std::isnan(seed[0] + seed[1] + seed[2]); };
  std::vector<Seed> all;
  for (const std::vector<Seed>& ofRank : Ranks().AllGatherLists(own)) {
    std::vector<Seed> earlier;
    if (!ofRank.empty()) {
      std::copy_if(all.begin(), all.end(), std::back_inserter(earlier), isNumber);
      std::sort(earlier.begin(), earlier.end());
    }
    std::copy_if(ofRank.begin(), ofRank.end(), std::back_inserter(all), [&](const Seed& seed) {
      return !isNumber(seed) || !std::binary_search(earlier.begin(), earlier.end(), seed);
    });
  }
  CheckedIndex(static_cast<double>(all.size()), "seeds");
  return all;
}

} // namespace gyre
