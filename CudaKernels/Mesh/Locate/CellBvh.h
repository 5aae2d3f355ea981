#pragma once

#include "Mesh/Locate/Bvh.h"
#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// ParaView's seed sources make floats, whatever the mesh holds.
constexpr double kSeedRoundoff = 1.2e-7;

/// How far a point that a user gave, such as a seed, may lie outside a cell and still count as inside.
GYRE_FN LocateTolerance SeedTolerance(const MeshView& mesh, const Vec3& point, double cellLength) {
  const double rounding = Min(2 * kSeedRoundoff * MaxAbs(point), 0.01 * cellLength);
  const double lift = mesh.dimension == 2 ? 0.25 : 0;
  return {1e-9 * cellLength + rounding, lift * cellLength, 2 * lift};
}

/// A cell's bounding box, padded by that cell's SeedTolerance().
GYRE_FN Box PaddedBounds(const MeshView& mesh, Index c) {
  const Cell cell = mesh.CellAt(c);
  const Box box = BoundsOf(mesh, cell, cell.CornerCount());
  const Vec3 extent = box.high - box.low;
  const LocateTolerance tolerance =
      SeedTolerance(mesh, Abs(box.low) + extent, extent[0] + extent[1] + extent[2]);
  const double margin = tolerance.beside + tolerance.above;
  return Box::Around(box.low, margin) += Box::Around(box.high, margin);
}

/// A cell's box, quantised to 256ths of its leaf's. Computing it from the cell's points would take dozens of
/// dependent loads.
struct alignas(8) QuantisedBox {
  std::uint8_t low[3];
  std::uint8_t high[3];
  /// In place of padding, which is never written but would be loaded with the rest.
  std::uint16_t unused;

  GYRE_FN static QuantisedBox Of(const Box& box, const Box& larger) {
    QuantisedBox coarse{};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double scale = 256 / (larger.high[axis] - larger.low[axis]);
      const auto stepOf = [&](double x) {
        return static_cast<std::uint8_t>(Min(255.0, Max(0.0, (x - larger.low[axis]) * scale)));
      };
      coarse.low[axis] = stepOf(box.low[axis]);
      coarse.high[axis] = stepOf(box.high[axis]);
    }
    return coarse;
  }

  GYRE_FN bool Overlaps(const QuantisedBox& other) const {
    bool overlaps = true;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      overlaps = overlaps && low[axis] <= other.high[axis] && other.low[axis] <= high[axis];
    }
    return overlaps;
  }
};

constexpr Index kCellsPerLeaf = 8;

struct CellBvhView {
  BasicBvhView<kCellsPerLeaf> tree;
  /// The box of each of the tree's items, within that of its leaf.
  Span<const QuantisedBox> cellBoxes;

  /// Calls visit(c) for some cells, among them all whose padded boxes contain the point. The traversal pauses
  /// for the visits, so that the threads of a warp make them together.
  template <class Visit>
  GYRE_FN void ForEachCandidate(const Vec3& point, const Visit& visit) const {
    Index node = tree.Root();
    Index first = 0;
    unsigned pending = 0;
    const auto contains = [&](Index each) { return tree.boxes[each].Overlaps({point, point}); };
    const auto hasCandidates = [&](Index leaf) {
      first = tree.FirstItemOf(leaf);
      pending = CandidatesIn(leaf, point);
      return pending != 0;
    };
    for (; pending != 0 || TraverseBvh(tree, node, contains, hasCandidates); pending >>= 1, ++first) {
      for (; (pending & 1) == 0; pending >>= 1) {
        ++first;
      }
      visit(tree.items[first]);
    }
  }

private:
  /// Bit k is set if the quantised box of the leaf's cell k contains the point.
  GYRE_FN unsigned CandidatesIn(Index leaf, const Vec3& point) const {
    const QuantisedBox place = QuantisedBox::Of({point, point}, tree.boxes[leaf]);
    const Index first = tree.FirstItemOf(leaf);
    const Index count = tree.items.Count();
    unsigned bits = 0;
    GYRE_UNROLL
    for (int k = 0; k < kCellsPerLeaf; ++k) {
      const QuantisedBox box = cellBoxes[Min(first + k, count - 1)];
      bits |= (first + k < count && box.Overlaps(place) ? 1U : 0U) << k;
    }
    return bits;
  }
};

/// A BVH whose items are the images and rectilinear grids of the mesh's dimension, each padded by a cell.
Bvh BuildGridBvh(const MeshView& mesh);

/// The BVH for point location. `tree` has all cells but those of images and rectilinear grids, which `grids`
/// has as whole blocks. Get it through DeviceMesh::Derived().
struct CellBvh {
  explicit CellBvh(const MeshView& mesh);
  CellBvhView Read() const { return {tree.Read(), cellBoxes.Read()}; }

  BasicBvh<kCellsPerLeaf> tree;
  Buffer<QuantisedBox> cellBoxes;
  Bvh grids;
  /// The bounds of all the rank's cells, with and without the tolerance.
  Box paddedBounds;
  Box bounds;
};

} // namespace gyre::GYRE_BACKEND
