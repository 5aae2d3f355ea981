#include "Runtime/Filters/Lines/Seeds.h"

#include "Core/Exec/Run.h"
#include "Runtime/Data/Geometry.h"

namespace gyre {

std::vector<Seed> ReadSeeds(const Data& source) {
  const ProfiledStep step("read seeds");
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
  return DropCopies(std::move(own));
}

} // namespace gyre
