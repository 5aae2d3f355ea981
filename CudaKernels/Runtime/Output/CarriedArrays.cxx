#include "Runtime/Output/CarriedArrays.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Data/WideIntegers.h"
#include "Runtime/Input/Words.h"

#include <optional>
#include <sstream>

namespace gyre {
namespace {

using CarriedList = std::vector<CarriedArray>;

CarriedList ArraysOf(const Block& block) {
  CarriedList arrays;
  for (const Location location : {Location::Points, Location::Cells}) {
    for (const Array* array : block.data->Named(location)) {
      if (array->rows == block.Count(location)) {
        arrays.push_back({array->name, location, array->components, array->type,
                          array->roles & (GYRE_SCALARS | GYRE_VECTORS)});
      }
    }
  }
  return arrays;
}

bool IsUnsigned(GyreType type) {
  bool isUnsigned = false;
  VisitType(type, [&](auto zero) { isUnsigned = std::is_unsigned_v<decltype(zero)>; });
  return isUnsigned;
}

/// The type of an array whose type differs between blocks: an integer that holds both, or else double.
GyreType CommonType(const CarriedArray& a, const CarriedArray& b) {
  if (a.type == b.type) {
    return a.type;
  }
  if (a.IsReal() || b.IsReal()) {
    return GYRE_FLOAT64;
  }
  if (!(a.IsWide() && IsUnsigned(a.type)) && !(b.IsWide() && IsUnsigned(b.type))) {
    return GYRE_INT64;
  }
  return IsUnsigned(a.type) && IsUnsigned(b.type) ? GYRE_UINT64 : GYRE_FLOAT64;
}

void Intersect(std::optional<CarriedList>& common, const CarriedList& others) {
  CarriedList both;
  for (CarriedArray array : common.value_or(others)) {
    const auto match = std::find_if(others.begin(), others.end(), [&](const CarriedArray& other) {
      return other.name == array.name && other.location == array.location &&
             other.components == array.components;
    });
    if (match != others.end()) {
      array.type = CommonType(array, *match);
      both.push_back(array);
    }
  }
  common = both;
}

/// The first array of a name sets its number of components, and the first to have a role keeps it.
void Unite(std::optional<CarriedList>& all, const CarriedList& others) {
  CarriedList united = all.value_or(CarriedList());
  for (CarriedArray other : others) {
    bool isKnown = false;
    for (CarriedArray& known : united) {
      if (known.location == other.location && known.name == other.name) {
        known.type = CommonType(known, other);
        isKnown = true;
      }
      other.roles &= known.location == other.location ? ~known.roles : ~0;
    }
    if (!isKnown) {
      united.push_back(other);
    }
  }
  std::stable_partition(united.begin(), united.end(),
                        [](const CarriedArray& each) { return each.location == Location::Points; });
  all = united;
}

/// The lists of the ranks that have one. A rank without a mesh has none, and so no say. Collective.
std::vector<CarriedList> GatherLists(const std::optional<CarriedList>& own) {
  // A first, empty string tells a list without arrays from no list.
  std::vector<std::string> words(own ? 1 : 0);
  for (const CarriedArray& array : own.value_or(CarriedList())) {
    words.insert(words.end(), {array.name, Text(static_cast<int>(array.location), ' ', array.components, ' ',
                                                array.type, ' ', array.roles)});
  }
  std::vector<CarriedList> lists;
  for (const std::vector<std::string>& ofRank : GatherWords(words)) {
    if (ofRank.empty()) {
      continue;
    }
    CarriedList& arrays = lists.emplace_back();
    for (std::size_t i = 1; i < ofRank.size(); i += 2) {
      CarriedArray& array = arrays.emplace_back();
      int location = 0;
      int type = 0;
      std::istringstream(ofRank[i + 1]) >> location >> array.components >> type >> array.roles;
      array.name = ofRank[i];
      array.type = static_cast<GyreType>(type);
      array.location = static_cast<Location>(location);
    }
  }
  return lists;
}

std::size_t BlockOfCell(const std::vector<Block>& blocks, Index cell) {
  const auto after = std::partition_point(blocks.begin(), blocks.end(),
                                          [cell](const Block& block) { return block.firstCell <= cell; });
  return after - blocks.begin() - 1;
}

/// The array's values at this rank's probe locations.
std::vector<double> Sample(const std::vector<Block>& blocks, const CarriedArray& carried,
                           const SampledPlaces& places) {
  std::vector<const Array*> arrays(blocks.size());
  std::transform(blocks.begin(), blocks.end(), arrays.begin(),
                 [&](const Block& block) { return block.Find(carried.location, carried.name); });
  const std::size_t width = carried.Width();
  const bool isWide = carried.IsWide();
  std::vector<double> values(places.cells.size() * width);
  RunChunks(places.cells.size(), 4096, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const std::size_t b = BlockOfCell(blocks, places.cells[i]);
      const auto add = [&](const WeightedPoint& from) {
        const std::int64_t row = from.point - blocks[b].First(carried.location);
        if (isWide) {
          ReadHalves(*arrays[b], row, 1, &values[i * width]);
          return;
        }
        arrays[b]->WithRows(row, 1, [&](const auto* own) {
          for (int k = 0; k < carried.components; ++k) {
            values[i * width + k] += from.weight * static_cast<double>(own[k]);
          }
        });
      };
      const WeightedPoint* begin = places.points.data() + places.offsets[i];
      const WeightedPoint* end = places.points.data() + places.offsets[i + 1];
      if (carried.location == Location::Cells) {
        add({places.cells[i], 1});
      } else if (carried.IsReal()) {
        std::for_each(begin, end, add);
      } else {
        add({std::max_element(begin, end, [](auto p, auto q) { return p.weight < q.weight; })->point, 1});
      }
    }
  });
  return values;
}

HostColumn<double> JoinBlocks(const CarriedArray& carried, const std::vector<Block>& blocks, int width,
                              decltype(&AppendReals) append) {
  HostColumn<double> column(width);
  for (const Block& block : blocks) {
    const Array* array = block.Find(carried.location, carried.name);
    const std::int64_t rows = block.Count(carried.location);
    if (array != nullptr && array->rows == rows && array->components == carried.components) {
      append(column, *array, rows);
    } else {
      column.AppendConstant(rows, carried.IsReal() ? std::numeric_limits<double>::quiet_NaN() : 0);
    }
  }
  return column;
}

Array MakeArrayFor(const CarriedArray& carried, std::size_t rows) {
  return Array::Allocate(carried.name, GYRE_POINT_DATA, carried.type, static_cast<std::int64_t>(rows),
                         carried.components);
}

/// Writes some rows, from the doubles that carried them.
void Unpack(const double* values, std::size_t first, std::size_t rows, const CarriedArray& carried,
            const Array& array) {
  if (carried.IsWide()) {
    WriteHalves(values, first, rows, array);
    return;
  }
  VisitType(carried.type, [&](auto zero) {
    using T = decltype(zero);
    std::transform(values, values + rows * carried.components,
                   array.Writable<T>() + first * carried.components,
                   [](double value) { return static_cast<T>(value); });
  });
}

} // namespace

CarriedList AgreeOnArrays(const std::vector<Block>& blocks, int dimension, PartialArrays partial) {
  const auto join = partial == PartialArrays::Keep ? Unite : Intersect;
  const bool isAlone = blocks.size() == 1 && Ranks().Size() == 1;
  std::optional<CarriedList> own;
  for (const Block& block : blocks) {
    if (isAlone || (!block.IsZone() && block.Dimension() == dimension)) {
      join(own, ArraysOf(block));
    }
  }
  std::optional<CarriedList> common;
  for (const CarriedList& ofRank : GatherLists(own)) {
    join(common, ofRank);
  }
  return common.value_or(CarriedList());
}

HostColumn<double> ColumnOf(const CarriedArray& carried, const std::vector<Block>& blocks) {
  return JoinBlocks(carried, blocks, carried.components, AppendReals);
}

CarriedField MarshalCarried(const CarriedArray& carried, const std::vector<Block>& blocks) {
  return {{carried.location,
           JoinBlocks(carried, blocks, carried.Width(), carried.IsWide() ? AppendHalves : AppendReals),
           HostColumn<std::uint8_t>(),
           {},
           CountInputRows(blocks, carried.location)},
          !carried.IsReal(),
          carried.type == GYRE_FLOAT32 ? ScalarType::Float32 : ScalarType::Float64};
}

Array InOwnType(const HostArray& column, const CarriedArray& carried) {
  if (carried.IsReal()) {
    return Array::Of(column, carried.name, GYRE_POINT_DATA);
  }
  Array array = MakeArrayFor(carried, column.rows);
  Unpack(column.Values<double>(), 0, column.rows, carried, array);
  return array;
}

void CarryArrays(const std::vector<Block>& blocks, int dimension, const SampledPlaces& places,
                 Dataset& target) {
  const ProfiledStep step("carry arrays");
  for (const CarriedArray& carried : AgreeOnArrays(blocks, dimension)) {
    if (target.Find(GYRE_POINT_DATA, carried.name) != nullptr) {
      continue;
    }
    const std::vector<double> sampled = Sample(blocks, carried, places);
    std::vector<std::vector<double>> outgoing;
    const double* next = sampled.data();
    for (const std::size_t count : places.countsForRanks) {
      next += outgoing.emplace_back(next, next + count * carried.Width()).size();
    }
    const std::vector<std::vector<double>> ofRanks = Ranks().Exchange(std::move(outgoing));
    const Array array = MakeArrayFor(carried, places.ranks.size());
    std::vector<std::size_t> taken(ofRanks.size());
    std::size_t row = 0;
    for (const Index rank : places.ranks) {
      Unpack(&ofRanks[rank][carried.Width() * taken[rank]++], row++, 1, carried, array);
    }
    target.Put(array);
  }
}

} // namespace gyre
