#include "Mesh/Locate/CellBvh.h"

#include "Core/Math/Morton.h"
#include "Mesh/Cells/CellFrames.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The resolution of the Morton keys. Cells with equal keys keep their order.
constexpr int kBitsPerAxis = 11;
/// A graded mesh, in which many cells share a key, is sorted again at the finest resolution.
constexpr int kMaxBitsPerAxis = 21;
constexpr Index kMaxCellsPerKey = 32;

/// A box without and with the tolerance.
using Bounds = Tuple<Box, 2>;

GYRE_FN Index CornerCellOf(const GridBlock& grid, Index corner) {
  const auto last = [&](int axis) { return (corner >> axis & 1) * (grid.cells[axis] - 1); };
  return grid.firstCell + last(0) + grid.cells[0] * (last(1) + grid.cells[1] * last(2));
}

Bounds BoundsOfCells(const MeshView& mesh, Span<const Index> cells) {
  const Index cornerCount = 8 * mesh.grids.Count();
  const auto boundsOf = GYRE_LAMBDA(Index i) {
    Index c = i < cornerCount ? 0 : cells[i - cornerCount];
    if (i < cornerCount) {
      const GridBlock& grid = mesh.grids[i / 8];
      if (!grid.isBox || grid.dimension != mesh.dimension) {
        return Bounds{};
      }
      c = CornerCellOf(grid, i % 8);
    }
    const Cell cell = mesh.CellAt(c);
    const Box box = BoundsOf(mesh, cell, cell.CornerCount());
    const Box finite = Box::Around(box.low) += Box::Around(box.high);
    return Bounds{{finite, i < cornerCount ? PaddedBounds(mesh, c) : finite}};
  };
  return Reduce("bound cells", CheckedIndex(1.0 * cornerCount + cells.Count(), "cells"), Bounds{}, boundsOf,
                Plus());
}

Buffer<Index> ListTreeCells(const MeshView& mesh) {
  const auto isInTree = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) && !IsBoxCell(mesh, c);
  };
  if (mesh.roles.Empty() && mesh.storedCellCount == mesh.cellCount) {
    return Tabulate<Index>(
        "list tree cells", mesh.cellCount, GYRE_LAMBDA(Index c) { return c; });
  }
  return Select("list tree cells", HasOnlyBoxes(mesh) ? 0 : mesh.cellCount, isInTree);
}

Buffer<Index> SortInMortonOrder(const MeshView& mesh, Span<const Index> cells, const Box& bounds,
                                int bitsPerAxis) {
  const MortonCurve curve(bounds, bitsPerAxis);
  Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "key cells", cells.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(cells[i]);
        return curve.KeyOf(VertexMean(mesh, cell, cell.CornerCount()));
      });
  const Buffer<Index> originBuffer = SortKeys(keyBuffer, curve.Bits());
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const auto isCrowded = GYRE_LAMBDA(Index i) {
    const Index first = i * kMaxCellsPerKey;
    return keys[first] == keys[first + kMaxCellsPerKey - 1];
  };
  if (bitsPerAxis < kMaxBitsPerAxis &&
      CountIf("look for equal keys", cells.Count() / kMaxCellsPerKey, isCrowded) > 0) {
    return SortInMortonOrder(mesh, cells, bounds, kMaxBitsPerAxis);
  }
  const Span<const Index> origins = originBuffer.Read();
  return Tabulate<Index>(
      "order cells", cells.Count(), GYRE_LAMBDA(Index i) { return cells[origins[i]]; });
}

/// Sets the boxes of a hierarchy whose items are in order, and returns the cells' own.
Buffer<QuantisedBox> FitBoxes(const MeshView& mesh, BasicBvh<kCellsPerLeaf>& tree) {
  const auto leaves = static_cast<Index>(DivideRoundingUp(tree.items.Size(), kCellsPerLeaf));
  tree.firstLeaf = FirstLeafOf(leaves);
  tree.boxes = Buffer<Box>(tree.firstLeaf + leaves);
  Buffer<QuantisedBox> result(tree.items.Size());
  const BasicBvhView<kCellsPerLeaf> view = tree.Read();
  const Span<Box> boxes = tree.boxes.Write();
  const Span<QuantisedBox> cellBoxes = result.Write();
  ForEach(
      "bound leaves", leaves, GYRE_LAMBDA(Index i) {
        const Index leaf = view.firstLeaf + i;
        const Span<const Index> cells = view.ItemsOf(leaf);
        Box ofCells[kCellsPerLeaf];
        Box box;
        for (int k = 0; k < cells.Count(); ++k) {
          box += ofCells[k] = PaddedBounds(mesh, cells[k]);
        }
        boxes[leaf] = box;
        for (int k = 0; k < cells.Count(); ++k) {
          cellBoxes[view.FirstItemOf(leaf) + k] = QuantisedBox::Of(ofCells[k], box);
        }
      });
  FitInternalNodes(boxes, tree.firstLeaf);
  return result;
}

} // namespace

Bvh BuildGridBvh(const MeshView& mesh) {
  const auto boxOf = GYRE_LAMBDA(Index g) {
    const GridBlock& grid = mesh.grids[g];
    Box box;
    for (Index corner = 0; grid.isBox && grid.dimension == mesh.dimension && corner < 8; ++corner) {
      const Box ofCell = PaddedBounds(mesh, CornerCellOf(grid, corner));
      const double margin = MaxAbs(ofCell.high - ofCell.low);
      box += Box::Around(ofCell.low, margin) + Box::Around(ofCell.high, margin);
    }
    return box;
  };
  return BuildBvh(Tabulate<Box>("bound grids", mesh.grids.Count(), boxOf).Read());
}

CellBvh::CellBvh(const MeshView& mesh) : grids(BuildGridBvh(mesh)) {
  tree.items = ListTreeCells(mesh);
  const Bounds both = BoundsOfCells(mesh, tree.items.Read());
  bounds = both[0];
  paddedBounds = both[1];
  if (!tree.items.Empty()) {
    tree.items = SortInMortonOrder(mesh, tree.items.Read(), bounds, kBitsPerAxis);
    cellBoxes = FitBoxes(mesh, tree);
    paddedBounds += DownloadOne(tree.boxes);
  }
}

} // namespace gyre::GYRE_BACKEND
