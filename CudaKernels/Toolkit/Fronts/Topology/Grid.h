#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

/// A node of the grid. It also stands for the cell above it, and with an axis for the edge that leaves it.
using Node = Tuple<Index, 3>;

GYRE_FN Node Moved(Node node, int axis, Index steps) {
  node[axis] += steps;
  return node;
}

/// A uniform grid around a front. It is implicit: only the cells that are asked for are ever listed.
class Grid {
public:
  /// The seed shifts the grid, so that what one grid misses or meets by chance, the next does not.
  Grid(const Box& bounds, double spacing, std::uint64_t seed);
  /// With node 0 at `origin`, for a front that lies between that and `high`.
  Grid(const Vec3& origin, double spacing, const Vec3& high);

  GYRE_HOST_FN double Spacing() const { return spacing_; }

  /// The coordinate of plane k. The multiply-add is fused, so that every kernel gets the same bits and a
  /// point can lie exactly on a plane.
  GYRE_FN double Plane(int axis, Index k) const {
    return std::fma(static_cast<double>(k), spacing_, origin_[axis]);
  }

  /// The last plane at or before x.
  GYRE_FN Index Slab(int axis, double x) const {
    const double steps = (x - origin_[axis]) * perSpacing_;
    const auto nearest = static_cast<Index>(std::rint(steps));
    const bool isBefore = std::fabs(steps - nearest) > 0.01 ? steps < nearest : x < Plane(axis, nearest);
    return isBefore ? nearest - 1 : nearest;
  }

  GYRE_FN Node CellAt(const Vec3& point) const {
    return {Slab(0, point[0]), Slab(1, point[1]), Slab(2, point[2])};
  }
  GYRE_FN Vec3 Position(const Node& node) const {
    return {Plane(0, node[0]), Plane(1, node[1]), Plane(2, node[2])};
  }

  GYRE_FN std::uint64_t KeyOf(const Node& node) const {
    return (static_cast<std::uint64_t>(node[2]) << bits_ | node[1]) << bits_ | node[0];
  }
  GYRE_FN Node NodeOf(std::uint64_t key) const {
    const std::uint64_t mask = (std::uint64_t{1} << bits_) - 1;
    return {static_cast<Index>(key & mask), static_cast<Index>(key >> bits_ & mask),
            static_cast<Index>(key >> 2 * bits_)};
  }
  GYRE_FN std::uint64_t EdgeKey(const Node& node, int axis) const { return KeyOf(node) << 2 | axis; }
  /// The key of the whole grid line through an edge.
  GYRE_FN std::uint64_t LineKey(const Node& node, int axis) const {
    return (static_cast<std::uint64_t>(node[(axis + 2) % 3]) << bits_ | node[(axis + 1) % 3]) << 2 | axis;
  }
  int KeyBits() const { return 3 * bits_; }
  int EdgeKeyBits() const { return 3 * bits_ + 2; }
  int LineKeyBits() const { return 2 * bits_ + 2; }

private:
  Vec3 origin_;
  double spacing_;
  double perSpacing_;
  int bits_;
};

/// Where the items with one key lie among sorted keys.
struct KeyRun {
  Index first;
  Index count = 0;

  GYRE_FN KeyRun(Span<const std::uint64_t> keys, std::uint64_t key) : first(0) {
    for (Index end = keys.Count(); first < end;) {
      const Index middle = first + (end - first) / 2;
      if (keys[middle] < key) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    while (first + count < keys.Count() && keys[first + count] == key) {
      ++count;
    }
  }
};

/// Some cells of a grid.
struct GridRegion {
  Grid grid;
  /// Sorted.
  Span<const std::uint64_t> keys;

  GYRE_FN bool Has(const Node& cell) const { return KeyRun(keys, grid.KeyOf(cell)).count > 0; }
};

} // namespace gyre::GYRE_BACKEND
