#include "Mesh/Topology/Renumbering.h"

#include "Core/Exec/Cpu/CountingSort.h"
#include "Core/Exec/Memory/RowMap.h"
#include "Core/Math/Morton.h"

#include <numeric>

namespace gyre::on_cpu {
namespace {

/// Fewer points stay in a core's cache.
constexpr Index kMinPoints = 1 << 14;
/// A batch of cells names 2 to 5 zones in an orderly mesh, and nearly all in a shuffled one.
constexpr int kMaxZonesOfBatch = 16;
constexpr int kCurveBitsPerAxis = 11;
/// Cells are first dealt into this many heaps, as a power of two. Each is then sorted within a core's cache.
constexpr int kHeapBits = 8;

bool IsScattered(const MeshView& mesh) {
  if (mesh.dimension < 2 || mesh.listedPointCount < kMinPoints) {
    return false;
  }
  const auto excess = [=](Index batch) -> std::int64_t {
    return CountSetBits(mesh.reach[batch]) - kMaxZonesOfBatch;
  };
  return Reduce<std::int64_t>("judge the numbering", mesh.reach.Count(), 0, excess, Plus()) > 0;
}

Buffer<Index> PointsAlongCurve(Span<const Vec3> points) {
  const auto boxOf = [=](Index p) { return Box::Around(points[p]); };
  const MortonCurve curve(Reduce("bound points", points.Count(), Box(), boxOf, Plus()), kCurveBitsPerAxis);
  Buffer<std::uint64_t> keys =
      Tabulate<std::uint64_t>("key points", points.Count(), [=](Index p) { return curve.KeyOf(points[p]); });
  return SortKeys(keys, curve.Bits());
}

void RenamePoints(CellStore& store, Span<const Index> newIds) {
  Rename(store.connectivity.Write(), {newIds});
  const Span<const Index> offsets = store.polyhedronFaces.offsets.Read();
  const Span<Index> faces = store.polyhedronFaces.items.Write();
  ForEach("rename points", offsets.Count() - 1, [=](Index c) {
    ForEachStreamId(faces.Slice(offsets[c], offsets[c + 1] - offsets[c]),
                    [&](Index& id) { id = newIds[id]; });
  });
}

Buffer<Index> CellsByLowestPoint(const MeshView& mesh) {
  struct Entry {
    Index key;
    Index cell;
  };
  Buffer<Index> order = Tabulate<Index>("key cells", mesh.listedCellCount, [=](Index c) {
    const Span<const Index> ids = mesh.ListedPointsOf(c);
    Index lowest = mesh.listedPointCount - 1;
    ForEachUnrolled<4>(ids.Count(), [&](int k) { lowest = Min(lowest, ids[k]); });
    return lowest;
  });
  const ProfiledStep step("sort cells");
  const int shift = std::max(BitsFor(mesh.listedPointCount) - kHeapBits, 0);
  const Index mask = (1 << shift) - 1;
  Buffer<Entry> heapBuffer(order.Size());
  const Span<Entry> heaps = heapBuffer.Write();
  const Span<const Index> keys = order.Read();
  const std::vector<Index> ends = CountingSort(
      keys.Size(), 1 << kHeapBits, [=](std::size_t c) { return keys[c] >> shift; },
      [=](std::size_t c, Index at) {
        heaps[at] = {keys[c] & mask, static_cast<Index>(c)};
      });
  RunChunks(ends.size(), 1, [&, out = order.Write()](std::size_t i, std::size_t) {
    const Index first = i == 0 ? 0 : ends[i - 1];
    const Span<const Entry> heap = heaps.Slice(first, ends[i] - first);
    std::vector<Index> cursors(std::size_t{1} << shift);
    for (const Entry& entry : heap) {
      ++cursors[entry.key];
    }
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), first);
    for (const Entry& entry : heap) {
      out[cursors[entry.key]++] = entry.cell;
    }
  });
  return order;
}

void ReorderLists(Buffer<Index>& offsets, Buffer<Index>& items, Span<const Index> order) {
  const ListsView<Index> old{offsets.Read(), items.Read()};
  Index total = 0;
  Buffer<Index> newOffsets = OffsetsFromCounts(
      "reorder lists", order.Count(), [=](Index i) { return old[order[i]].Count(); }, total);
  Buffer<Index> newItems(total);
  const Span<const Index> starts = newOffsets.Read();
  Index* const out = newItems.Write().Data();
  ForEach("reorder lists", order.Count(), [=](Index i) {
    const Span<const Index> list = old[order[i]];
    std::copy(list.begin(), list.end(), out + starts[i]);
  });
  offsets = std::move(newOffsets);
  items = std::move(newItems);
}

void ReorderCells(CellStore& store, RowMap order) {
  if (store.offsets.Empty()) {
    store.connectivity = Permuted(store.connectivity.Read(), order, store.header.uniformSize);
  } else {
    ReorderLists(store.offsets, store.connectivity, order.rows);
  }
  if (!store.polyhedronFaces.offsets.Empty()) {
    ReorderLists(store.polyhedronFaces.offsets, store.polyhedronFaces.items, order.rows);
  }
  Permute(store.shapes, order);
  Permute(store.roles, order);
}

} // namespace

Renumbering RenumberIfScattered(CellStore& store) {
  if (!IsScattered(store.View())) {
    return {};
  }
  Renumbering renumbering;
  renumbering.ofPoints = PointsAlongCurve(store.points.Read().Slice(0, store.header.listedPointCount));
  const RowMap pointOrder{renumbering.ofPoints.Read()};
  Permute(store.points, pointOrder);
  RenamePoints(store, InverseOf(pointOrder).Read());
  renumbering.ofCells = CellsByLowestPoint(store.View());
  ReorderCells(store, {renumbering.ofCells.Read()});
  store.reach = SurveyCells(store.View());
  return renumbering;
}

} // namespace gyre::on_cpu
