#include "Runtime/Filters/Materials/ShapeInputs.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Input/Mesh/BlockSurface.h"

#include <cmath>

namespace gyre {
namespace {

/// Reads ids as they are, with kNone for those that no index holds.
std::vector<Index> ReadIds(const Array* ids) {
  HostColumn<Index> column;
  if (ids != nullptr) {
    AppendIds(column, *ids, CheckedIndex(static_cast<double>(ids->rows), "surface corners"), kMaxIndex, 0);
  }
  std::vector<Index> values(column.Rows());
  column.Read(0, values.size(), values.data());
  return values;
}

void AppendLists(const Dataset& data, GyrePlace place, int index, PolygonSoup& soup) {
  const std::vector<Index> offsets = ReadIds(data.ListCount(place) > 0 ? data.Find(place) : nullptr);
  const std::vector<Index> ids = ReadIds(data.Find(IdsAfter(place)));
  soup.polygons.reserve(soup.polygons.size() + offsets.size() + ids.size());
  if (!offsets.empty() && (offsets[0] != 0 || !std::is_sorted(offsets.begin(), offsets.end()) ||
                           static_cast<std::size_t>(offsets.back()) != ids.size())) {
    throw Error(Text("Surface ", index, " has offsets outside its connectivity array. Mend its cells."));
  }
  const auto addCorner = [&](Index at) {
    if (ids[at] == kNone || static_cast<std::size_t>(ids[at]) >= soup.points.size()) {
      throw Error(Text("Surface ", index, " uses point ", data.Find(IdsAfter(place))->At(at), ", but has ",
                       soup.points.size(), " points. Mend its cells."));
    }
    soup.polygons.push_back(ids[at]);
  };
  for (std::size_t cell = 0; cell + 1 < offsets.size(); ++cell) {
    if (cell % 65536 == 0) {
      Run::Current().Poll();
    }
    const Index first = offsets[cell];
    const Index size = offsets[cell + 1] - first;
    if (place == GYRE_POLYGON_OFFSETS) {
      soup.polygons.push_back(size);
      for (Index i = 0; i < size; ++i) {
        addCorner(first + i);
      }
    }
    for (Index i = 0; place == GYRE_STRIP_OFFSETS && i + 2 < size; ++i) {
      soup.polygons.push_back(3);
      addCorner(first + i + i % 2);
      addCorner(first + i + 1 - i % 2);
      addCorner(first + i + 2);
    }
  }
}

PolygonSoup PolygonsOf(const Block& block, int index) {
  PolygonSoup soup;
  if (block.data->kind == GYRE_POLY_DATA) {
    soup.points.resize(block.Count(Location::Points));
    block.data->Find(GYRE_POINTS)
        ->ReadReals(0, soup.points.size(), 3, reinterpret_cast<double*>(soup.points.data()));
    AppendLists(*block.data, GYRE_POLYGON_OFFSETS, index, soup);
    AppendLists(*block.data, GYRE_STRIP_OFFSETS, index, soup);
  } else {
    try {
      soup = TriangulateBlocks({block});
    } catch (const Error& cause) {
      throw Error(Text("Surface ", index, " is broken. ", cause.what()));
    }
  }
  for (std::size_t p = 0; p < soup.points.size(); ++p) {
    if (const auto& [x, y, z] = soup.points[p]; !std::isfinite(x + y + z)) {
      throw Error(Text("Point ", p, " of surface ", index, " is not a finite number. Remove it."));
    }
  }
  return soup;
}

void Join(PolygonSoup part, PolygonSoup& all) {
  if (all.points.empty()) {
    all = std::move(part);
    return;
  }
  const auto first = static_cast<Index>(all.points.size());
  CheckedIndex(static_cast<double>(first + part.points.size()), "surface points");
  for (auto size = part.polygons.begin(); size != part.polygons.end(); size += 1 + *size) {
    std::for_each(size + 1, size + 1 + *size, [first](Index& id) { id += first; });
  }
  all.points.insert(all.points.end(), part.points.begin(), part.points.end());
  all.polygons.insert(all.polygons.end(), part.polygons.begin(), part.polygons.end());
}

PolygonSoup JoinRanks(const PolygonSoup& own) {
  std::vector<std::vector<Coordinates>> points = Ranks().AllGatherLists(own.points);
  std::vector<std::vector<Index>> polygons = Ranks().AllGatherLists(own.polygons);
  PolygonSoup all;
  for (std::size_t rank = 0; rank < points.size(); ++rank) {
    Join({std::move(points[rank]), std::move(polygons[rank])}, all);
  }
  return all;
}

} // namespace

PolygonSoup GatherSurface(const Data& surface, int index) {
  const ProfiledStep step("gather surfaces");
  PolygonSoup soup;
  for (const Block& block : ListBlocks(surface)) {
    Join(PolygonsOf(block, index), soup);
  }
  return Ranks().Size() == 1 ? std::move(soup) : JoinRanks(soup);
}

} // namespace gyre
