#pragma once

#include "Mesh/Walk.h"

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

/// A complete tree of boxes over cells in Morton order. Node n has children 4 n + 1 to 4 n + 4.
struct CellTreeView {
  static constexpr Index kLeafCells = 8;

  Span<const Index> cells;
  Span<const Box> boxes;
  Index firstLeaf;

  GYRE_FN Span<const Index> CellsOf(Index leaf) const {
    const Index first = leaf * kLeafCells;
    return cells.Slice(first, Min(Index{kLeafCells}, cells.Count() - first));
  }

  /// Calls visit(c) for some cells, among them all whose padded boxes hold the point.
  template <class Visit>
  GYRE_FN void ForEachCandidate(const Vec3& point, const Visit& visit) const {
    for (Index node = 0;; ++node) {
      while (node < boxes.Count() && boxes[node].Overlaps({point, point})) {
        if (node >= firstLeaf) {
          for (const Index c : CellsOf(node - firstLeaf)) {
            visit(c);
          }
          break;
        }
        node = 4 * node + 1;
      }
      while (node > 0 && node % 4 == 0) {
        node = (node - 1) / 4;
      }
      if (node == 0) {
        return;
      }
    }
  }
};

/// Over all cells but those of images and rectilinear grids. Get it through DeviceMesh::Derived().
struct CellTree {
  explicit CellTree(const MeshView& mesh);
  CellTreeView Read() const { return {cells.Read(), boxes.Read(), firstLeaf}; }

  Buffer<Index> cells;
  Buffer<Box> boxes;
  Index firstLeaf = 0;
  /// Of all the rank's cells, with and without the leeway.
  Box paddedBounds;
  Box bounds;
};

} // namespace gyre::GYRE_BACKEND
