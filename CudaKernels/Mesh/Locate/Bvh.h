#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

/// Bounding volume hierarchies here are complete trees over leaves in Morton order, and so need no pointers
/// and no stack. Node n has children 4 n + 1 to 4 n + 4.

/// The next node that is not below this one, or kNone.
GYRE_FN Index NodeAfter(Index node) {
  while (node > 0 && node % 4 == 0) {
    node = (node - 1) / 4;
  }
  return node == 0 ? kNone : node + 1;
}

Index FirstLeafOf(Index leafCount);

/// Sets the boxes before the first leaf from those of the leaves.
void FitBranches(Span<Box> boxes, Index firstLeaf);

struct BvhView {
  /// That of each leaf.
  Span<const Index> items;
  Span<const Box> boxes;
  Index firstLeaf;

  /// Calls visit(item) for the leaves that pass test(node), as do all nodes above them.
  template <class Test, class Visit>
  GYRE_FN void ForEachPassing(const Test& test, const Visit& visit) const {
    for (Index node = boxes.Empty() ? kNone : 0; node != kNone;) {
      const bool passes = node < boxes.Count() && test(node);
      if (passes && node >= firstLeaf) {
        visit(items[node - firstLeaf]);
      }
      node = passes && node < firstLeaf ? 4 * node + 1 : NodeAfter(node);
    }
  }

  template <class Visit>
  GYRE_FN void ForEachOverlap(const Box& box, const Visit& visit) const {
    ForEachPassing([&](Index node) { return boxes[node].Overlaps(box); }, visit);
  }
};

struct Bvh {
  Buffer<Index> items;
  Buffer<Box> boxes;
  Index firstLeaf = 0;

  BvhView Read() const { return {items.Read(), boxes.Read(), firstLeaf}; }
};

/// One leaf for each box.
Bvh BuildBvh(Span<const Box> ofItems);

/// A second box for each node of this tree, from one for each item.
Buffer<Box> FitNodes(const Bvh& tree, Span<const Box> ofItems);

} // namespace gyre::GYRE_BACKEND
