#include "Runtime/Data/Dataset.h"

#include <algorithm>

namespace gyre {
namespace {

template <class Test>
const Array* FirstThat(const std::vector<Array>& arrays, const Test& test) {
  const auto found = std::find_if(arrays.begin(), arrays.end(), test);
  return found != arrays.end() ? &*found : nullptr;
}

std::int64_t CountInLattice(const Dataset& grid, Location location) {
  // An extent can ask for more than 64 bits.
  constexpr double kBeyondAnyLimit = 4e18;
  double count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t points = grid.PointsAlong(axis);
    count *= static_cast<double>(location == Location::Cells && points > 1 ? points - 1 : points);
  }
  return static_cast<std::int64_t>(std::min(count, kBeyondAnyLimit));
}

} // namespace

const Array* Dataset::Find(GyrePlace place) const {
  return FirstThat(arrays, [&](const Array& array) { return array.place == place; });
}

const Array* Dataset::Find(GyrePlace place, const std::string& arrayName) const {
  return FirstThat(arrays, [&](const Array& array) {
    return array.place == place && array.name == arrayName && !arrayName.empty();
  });
}

const Array* Dataset::Active(Location location, GyreRole role) const {
  return FirstThat(arrays, [&](const Array& array) {
    return array.place == PlaceOf(location) && (array.roles & role) != 0;
  });
}

std::vector<const Array*> Dataset::Named(Location location) const {
  std::vector<const Array*> named;
  for (const Array& array : arrays) {
    if (array.place == PlaceOf(location) && !array.name.empty() && array.name != kGhostArray) {
      named.push_back(&array);
    }
  }
  return named;
}

void Dataset::Put(Array array, int roles) {
  array.roles |= roles;
  for (Array& own : arrays) {
    if (own.place == array.place && own.name == array.name && own.type != GYRE_VOID) {
      array.roles |= own.roles;
      own = std::move(array);
      return;
    }
  }
  arrays.push_back(std::move(array));
}

void Dataset::Activate(Location location, const std::string& arrayName, GyreRole role) {
  for (Array& array : arrays) {
    if (array.place == PlaceOf(location) && array.type != GYRE_VOID) {
      array.roles = array.name == arrayName ? array.roles | role : array.roles & ~role;
    }
  }
}

std::int64_t Dataset::PointsAlong(int axis) const {
  const std::int32_t* ends = lattice.extent + std::ptrdiff_t{2} * axis;
  return std::max<std::int64_t>(std::int64_t{ends[1]} - ends[0] + 1, 0);
}

std::int64_t Dataset::ListCount(GyrePlace offsets) const {
  const Array* array = Find(offsets);
  return array != nullptr ? std::max<std::int64_t>(array->rows - 1, 0) : 0;
}

std::int64_t Dataset::Count(Location location) const {
  if (kind == GYRE_GROUP || kind == GYRE_TABLE) {
    return 0;
  }
  if (location == Location::Points && HasPoints()) {
    const Array* points = Find(GYRE_POINTS);
    return points != nullptr ? points->rows : 0;
  }
  if (!IsListed()) {
    return CountInLattice(*this, location);
  }
  if (kind == GYRE_UNSTRUCTURED) {
    return ListCount(GYRE_CELL_OFFSETS);
  }
  std::int64_t cells = 0;
  for (const GyrePlace offsets : kPolyDataOffsets) {
    cells += ListCount(offsets);
  }
  return cells;
}

double Data::Count(Location location) const {
  double count = 0;
  for (const auto& node : nodes) {
    count += static_cast<double>(node->Count(location));
  }
  return count;
}

} // namespace gyre
