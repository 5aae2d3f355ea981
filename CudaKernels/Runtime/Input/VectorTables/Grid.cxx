#include "Runtime/Input/VectorTables/Grid.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Memory/HostMemory.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace gyre::tables {
namespace {

/// How far rounding may have moved a position, as a share of the spacing.
constexpr double kRounding = 0.05;
/// Vessels may fill as little of their box.
constexpr double kMostNodesPerRow = 200;

using Coordinates = std::vector<double>;

/// Ascending. A small table of those seen last spares a grid the sort of all its rows.
Coordinates DistinctValues(const Coordinates& all) {
  std::vector<double> seen(1 << 12, NAN);
  Coordinates distinct;
  for (const double value : all) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    if (double& slot = seen[bits * 0x9e3779b97f4a7c15 >> 52]; slot != value) {
      distinct.push_back(slot = value);
    }
  }
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  return distinct;
}

Coordinates GapsIn(const Coordinates& values) {
  Coordinates gaps(values.size() - 1);
  std::transform(values.begin() + 1, values.end(), values.begin(), gaps.begin(), std::minus<>());
  return gaps;
}

/// Joins the values that differ by far less than the gaps which make up most of the range.
Coordinates WithoutRounding(const Coordinates& values) {
  Coordinates gaps = GapsIn(values);
  std::sort(gaps.begin(), gaps.end());
  double usual = 0;
  for (double covered = 0; !gaps.empty() && 2 * covered < values.back() - values.front(); gaps.pop_back()) {
    covered += usual = gaps.back();
  }
  Coordinates lines;
  for (std::size_t first = 0, last = 0; first < values.size(); first = ++last) {
    while (last + 1 < values.size() && values[last + 1] - values[first] < 2 * kRounding * usual) {
      ++last;
    }
    lines.push_back(values[first] + (values[last] - values[first]) / 2);
  }
  return lines;
}

/// Even lines may have a few gaps where whole lines are missing. A grid of two spacings has many.
GridLines LinesThrough(Coordinates values, double mostLines) {
  const Coordinates gaps = GapsIn(values);
  if (gaps.empty()) {
    return {std::move(values), 0};
  }
  const double least = *std::min_element(gaps.begin(), gaps.end());
  Coordinates single;
  std::copy_if(gaps.begin(), gaps.end(), std::back_inserter(single),
               [&](double gap) { return gap < 1.5 * least; });
  const double range = values.back() - values.front();
  const double steps = std::round(range / std::accumulate(single.begin(), single.end(), 0.0) *
                                  static_cast<double>(single.size()));
  const double spacing = range / steps;
  const auto isEven = [&](double x) {
    return std::fabs(std::remainder(x - values[0], spacing)) < kRounding * spacing;
  };
  if (5 * single.size() < 4 * gaps.size() || !(steps < mostLines) ||
      !std::all_of(values.begin(), values.end(), isEven)) {
    return {std::move(values), 0};
  }
  GridLines even{Coordinates(static_cast<std::size_t>(steps) + 1), spacing};
  for (std::size_t i = 0; i < even.at.size(); ++i) {
    even.at[i] = values[0] + static_cast<double>(i) * spacing;
  }
  return even;
}

struct Placement {
  std::vector<Index> rowOfNode;
  /// The first row that is off the grid, and the first two that give a node different vectors.
  Index stray = kNone;
  std::array<Index, 2> twins{kNone, kNone};
};

Placement Place(const VectorTable& table, const Grid& grid) {
  const std::array<Index, 3> size = grid.Size();
  std::vector<Index> nodes(table.rows.Count());
  RunChunks(nodes.size(), 8192, [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      for (int axis = 2; axis >= 0 && nodes[row] != kNone; --axis) {
        const Index line = grid.axes[axis].Find(table.At(table.columns.position[axis], row));
        nodes[row] = line == kNone ? kNone : nodes[row] * size[axis] + line;
      }
    }
  });
  const std::size_t count = std::size_t{1} * size[0] * size[1] * size[2];
  RequireHostMemory(count * sizeof(Index));
  Placement placed{std::vector<Index>(count, kNone)};
  for (Index row = 0; row < static_cast<Index>(nodes.size()) && placed.stray == kNone; ++row) {
    if (nodes[row] == kNone) {
      placed.stray = row;
      continue;
    }
    Index& held = placed.rowOfNode[nodes[row]];
    const auto differs = [&](int column) {
      return table.isValid[row] != table.isValid[held] ||
             (table.isValid[row] != 0 && table.At(column, row) != table.At(column, held));
    };
    if (held == kNone) {
      held = row;
    } else if (placed.twins[0] == kNone &&
               std::any_of(table.columns.velocity.begin(), table.columns.velocity.end(), differs)) {
      placed.twins = {held, row};
    }
  }
  return placed;
}

/// Rounded positions lie on a grid too, but on a far finer one, where few have a neighbour.
bool AreRowsNeighbours(const Grid& grid, const std::vector<Index>& rowOfNode) {
  constexpr double kLeastShare = 0.3;
  const auto filled =
      static_cast<double>(rowOfNode.size() - std::count(rowOfNode.begin(), rowOfNode.end(), kNone));
  std::size_t stride = 1;
  for (const Index size : grid.Size()) {
    double pairs = 0;
    for (std::size_t layer = 0; size > 1 && layer < rowOfNode.size(); layer += stride * size) {
      for (std::size_t node = layer; node < layer + stride * (size - 1); ++node) {
        pairs += rowOfNode[node] != kNone && rowOfNode[node + stride] != kNone ? 1 : 0;
      }
    }
    if (pairs < kLeastShare * filled * (size - 1) / size) {
      return false;
    }
    stride *= size;
  }
  return true;
}

void RefuseTwins(const VectorTable& table, const Placement& placed) {
  if (placed.twins[0] != kNone) {
    throw Error(Text("Lines ", table.rows.lines[placed.twins[0]], " and ", table.rows.lines[placed.twins[1]],
                     " have two vectors for one position. Save each time step as a file of its own."));
  }
}

} // namespace

Index GridLines::Find(double coordinate) const {
  const auto count = static_cast<Index>(at.size());
  if (spacing > 0) {
    const double place = (coordinate - at[0]) / spacing + 0.25;
    return place >= 0 && place < count && place - static_cast<Index>(place) < 0.5 ? static_cast<Index>(place)
                                                                                  : kNone;
  }
  if (count == 1) {
    return 0;
  }
  const auto after = std::lower_bound(at.begin() + 1, at.end() - 1, coordinate);
  const double place = (coordinate - after[-1]) / (after[0] - after[-1]);
  const auto line = static_cast<Index>(after - at.begin());
  return std::fabs(place) < 0.25 ? line - 1 : (std::fabs(place - 1) < 0.25 ? line : kNone);
}

std::array<Index, 3> Grid::Size() const {
  return {static_cast<Index>(axes[0].at.size()), static_cast<Index>(axes[1].at.size()),
          static_cast<Index>(axes[2].at.size())};
}

bool Grid::IsImage() const {
  return std::all_of(axes.begin(), axes.end(),
                     [](const GridLines& lines) { return lines.spacing > 0 || lines.at.size() == 1; });
}

std::optional<GriddedRows> FindGrid(const VectorTable& table) {
  std::array<Coordinates, 3> distinct;
  RunChunks(3, 1, [&](std::size_t axis, std::size_t) {
    const int column = table.columns.position[axis];
    distinct[axis] = column == kNone ? Coordinates{0} : DistinctValues(table.rows.columns[column]);
  });
  double size = 0;
  for (const Coordinates& values : distinct) {
    size = std::max(size, values.back() - values.front());
  }
  const double mostNodes =
      std::min<double>(kMostNodesPerRow * static_cast<double>(table.rows.Count()), kMaxIndex);
  // The first lines of a stretched grid are as close as rounded copies of one line, but they hold other
  // vectors.
  for (const bool joins : {true, false}) {
    Grid grid;
    double nodes = 1;
    for (int axis = 0; axis < 3; ++axis) {
      Coordinates& values = distinct[axis];
      values.resize(values.back() - values.front() > 1e-6 * size ? values.size() : 1);
      grid.axes[axis] = LinesThrough(joins ? WithoutRounding(values) : values, mostNodes);
      nodes *= static_cast<double>(grid.axes[axis].at.size());
    }
    Placement placed = nodes <= mostNodes ? Place(table, grid) : Placement{{}, 0};
    const auto filled =
        placed.rowOfNode.size() - std::count(placed.rowOfNode.begin(), placed.rowOfNode.end(), kNone);
    if (placed.stray == kNone && (!joins || filled == table.rows.Count()) &&
        AreRowsNeighbours(grid, placed.rowOfNode)) {
      RefuseTwins(table, placed);
      return GriddedRows{std::move(grid), std::move(placed.rowOfNode)};
    }
  }
  return std::nullopt;
}

GriddedRows PlaceOnGrid(const VectorTable& table, const Grid& grid) {
  Placement placed = Place(table, grid);
  if (placed.stray != kNone) {
    throw Error(
        Text("Line ", table.rows.lines[placed.stray],
             ": The position is not on the grid of the series' first file. Open this file by itself."));
  }
  RefuseTwins(table, placed);
  return {grid, std::move(placed.rowOfNode)};
}

} // namespace gyre::tables
