#pragma once

#include "Mesh/Locate/Bvh.h"
#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// How far a point that a user gave may lie from a cell, and still be taken as in it.
GYRE_FN Leeway LeewayForUser(const MeshView& mesh, const Vec3& point, double cellLength) {
  // ParaView's seed sources make floats, whatever the mesh holds.
  constexpr double kRoundoff = 1.2e-7;
  const double rounding = Min(2 * kRoundoff * MaxAbs(point), 0.01 * cellLength);
  const double lift = mesh.dimension == 2 ? 0.25 : 0;
  return {1e-9 * cellLength + rounding, lift * cellLength, 2 * lift};
}

/// A cell's box, with that leeway.
GYRE_FN Box PaddedBounds(const MeshView& mesh, Index c) {
  const Cell cell = mesh.CellAt(c);
  const Box box = BoundsOf(mesh, cell, cell.CornerCount());
  const Vec3 extent = box.high - box.low;
  const Leeway leeway = LeewayForUser(mesh, Abs(box.low) + extent, extent[0] + extent[1] + extent[2]);
  const double margin = leeway.beside + leeway.above;
  return Box::Around(box.low, margin) += Box::Around(box.high, margin);
}

/// A box as 256ths of a larger one. Finding a cell's own box would take dozens of loads, one after another.
struct alignas(8) CoarseBox {
  std::uint8_t low[3];
  std::uint8_t high[3];
  /// In place of padding, which is never written but would be loaded with the rest.
  std::uint16_t unused;

  GYRE_FN static CoarseBox Of(const Box& box, const Box& larger) {
    CoarseBox coarse{};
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

  GYRE_FN bool Overlaps(const CoarseBox& other) const {
    bool overlaps = true;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      overlaps = overlaps && low[axis] <= other.high[axis] && other.low[axis] <= high[axis];
    }
    return overlaps;
  }
};

/// A hierarchy as in Bvh.h, with several cells in a leaf.
struct CellTreeView {
  static constexpr Index kLeafCells = 8;

  Span<const Index> cells;
  Span<const CoarseBox> inLeaves;
  Span<const Box> boxes;
  Index firstLeaf;

  GYRE_FN Span<const Index> CellsOf(Index leaf) const {
    const Index first = leaf * kLeafCells;
    return cells.Slice(first, Min(Index{kLeafCells}, cells.Count() - first));
  }

  /// Calls visit(c) for some cells, among them all whose padded boxes hold the point. The visits come apart
  /// from the descent, so that a GPU's threads make them together.
  template <class Visit>
  GYRE_FN void ForEachCandidate(const Vec3& point, const Visit& visit) const {
    Index node = boxes.Empty() ? kNone : 0;
    Index first = 0;
    for (unsigned pending = 0;; pending >>= 1, ++first) {
      while (pending == 0 && node != kNone) {
        const bool holds = node < boxes.Count() && boxes[node].Overlaps({point, point});
        if (holds && node >= firstLeaf) {
          first = (node - firstLeaf) * kLeafCells;
          pending = CandidatesIn(node, point);
        }
        node = holds && node < firstLeaf ? 4 * node + 1 : NodeAfter(node);
      }
      if (pending == 0) {
        return;
      }
      for (; (pending & 1) == 0; pending >>= 1) {
        ++first;
      }
      visit(cells[first]);
    }
  }

private:
  /// A bit for each of a leaf's cells.
  GYRE_FN unsigned CandidatesIn(Index node, const Vec3& point) const {
    const CoarseBox place = CoarseBox::Of({point, point}, boxes[node]);
    const Index first = (node - firstLeaf) * kLeafCells;
    unsigned bits = 0;
    GYRE_UNROLL
    for (int k = 0; k < kLeafCells; ++k) {
      const CoarseBox box = inLeaves[Min(first + k, cells.Count() - 1)];
      bits |= (first + k < cells.Count() && box.Overlaps(place) ? 1U : 0U) << k;
    }
    return bits;
  }
};

/// Over the images and rectilinear grids of the mesh's dimension, with a margin of a cell.
Bvh BuildGridTree(const MeshView& mesh);

/// Over all cells but those of images and rectilinear grids. Get it through DeviceMesh::Derived().
struct CellTree {
  explicit CellTree(const MeshView& mesh);
  CellTreeView Read() const { return {cells.Read(), inLeaves.Read(), boxes.Read(), firstLeaf}; }

  Buffer<Index> cells;
  Buffer<CoarseBox> inLeaves;
  Buffer<Box> boxes;
  Index firstLeaf = 0;
  Bvh grids;
  /// Of all the rank's cells, with and without the leeway.
  Box paddedBounds;
  Box bounds;
};

} // namespace gyre::GYRE_BACKEND
