#include "Mesh/Locate/Bvh.h"

#include "Core/Math/Morton.h"

namespace gyre::GYRE_BACKEND {

Index FirstLeafOf(Index leafCount) {
  Index first = 0;
  for (std::int64_t width = 1; width < leafCount; width *= 4) {
    first += static_cast<Index>(width);
  }
  return first;
}

void FitInternalNodes(Span<Box> boxes, Index firstLeaf) {
  for (Index end = firstLeaf; end > 0; end /= 4) {
    const Index first = end / 4;
    ForEach(
        "bound internal nodes", end - first, GYRE_LAMBDA(Index i) {
          Box box;
          for (Index child = 4 * (first + i) + 1; child <= 4 * (first + i) + 4 && child < boxes.Count();
               ++child) {
            box += boxes[child];
          }
          boxes[first + i] = box;
        });
  }
}

Buffer<Box> FitNodes(const Bvh& tree, Span<const Box> ofItems) {
  const Span<const Index> items = tree.items.Read();
  const Index firstLeaf = tree.firstLeaf;
  Buffer<Box> boxes = Tabulate<Box>(
      "bound leaves", CheckedIndex(1.0 * firstLeaf + items.Count(), "search boxes"),
      GYRE_LAMBDA(Index node) { return node < firstLeaf ? Box() : ofItems[items[node - firstLeaf]]; });
  FitInternalNodes(boxes.Write(), firstLeaf);
  return boxes;
}

Bvh BuildBvh(Span<const Box> ofItems) {
  constexpr int kBitsPerAxis = 16;
  Bvh tree;
  if (ofItems.Empty()) {
    return tree;
  }
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return ofItems[i];
  };
  const MortonCurve curve(Reduce("bound boxes", ofItems.Count(), Box(), boxOf, Plus()), kBitsPerAxis);
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "key boxes", ofItems.Count(),
      GYRE_LAMBDA(Index i) { return curve.KeyOf((ofItems[i].low + ofItems[i].high) * 0.5); });
  tree.items = SortKeys(keys, curve.Bits());
  tree.firstLeaf = FirstLeafOf(ofItems.Count());
  tree.boxes = FitNodes(tree, ofItems);
  return tree;
}

} // namespace gyre::GYRE_BACKEND
