#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Box.h"
#include "Mesh/Locate/BvhTraversal.h"

/// A linear bounding volume hierarchy (LBVH; Lauterbach et al. 2009), built on the device by sorting the
/// items along a Morton curve. Unlike theirs it splits by count, into a complete tree with four children to a
/// node. So a node is only its box, and the links follow by arithmetic.
namespace gyre::GYRE_BACKEND {

/// Each leaf but the last holds LeafSize items.
template <Index LeafSize>
struct BasicBvhView {
  /// The ids of the items, leaf by leaf.
  Span<const Index> items;
  /// One box for each node, with the root first and the leaves last.
  Span<const Box> boxes;
  Index firstLeaf;

  GYRE_FN Index Root() const { return boxes.Empty() ? kNone : 0; }
  GYRE_FN bool IsEnd(Index node) const { return node == kNone; }
  GYRE_FN bool Has(Index node) const { return node < boxes.Count(); }
  GYRE_FN bool IsLeaf(Index node) const { return node >= firstLeaf; }
  GYRE_FN Index FirstChild(Index node) const { return 4 * node + 1; }

  GYRE_FN Index Skip(Index node) const {
    while (node > 0 && node % 4 == 0) {
      node = (node - 1) / 4;
    }
    return node == 0 ? kNone : node + 1;
  }

  /// Where a leaf starts in `items`.
  GYRE_FN Index FirstItemOf(Index leaf) const { return (leaf - firstLeaf) * LeafSize; }

  GYRE_FN Span<const Index> ItemsOf(Index leaf) const {
    const Index first = FirstItemOf(leaf);
    return items.Slice(first, LeafSize == 1 ? 1 : Min(Index{LeafSize}, items.Count() - first));
  }

  /// Calls visit(item) for the items of each leaf for which hits(node) holds, as it does for all its
  /// ancestors.
  template <class Hits, class Visit>
  GYRE_FN void ForEachPassing(const Hits& hits, const Visit& visit) const {
    Index node = Root();
    TraverseBvh(*this, node, hits, [&](Index leaf) {
      for (const Index item : ItemsOf(leaf)) {
        visit(item);
      }
      return false;
    });
  }

  template <class Visit>
  GYRE_FN void ForEachOverlap(const Box& box, const Visit& visit) const {
    ForEachPassing([&](Index node) { return boxes[node].Overlaps(box); }, visit);
  }
};

template <Index LeafSize>
struct BasicBvh {
  Buffer<Index> items;
  Buffer<Box> boxes;
  Index firstLeaf = 0;

  BasicBvhView<LeafSize> Read() const { return {items.Read(), boxes.Read(), firstLeaf}; }
};

using BvhView = BasicBvhView<1>;
using Bvh = BasicBvh<1>;

/// Item i is box i.
Bvh BuildBvh(Span<const Box> ofItems);

/// Refits a hierarchy to a second box for each item, such as one around its normals, and returns a box for
/// each node.
Buffer<Box> FitNodes(const Bvh& tree, Span<const Box> ofItems);

/// The number of internal nodes above this many leaves.
Index FirstLeafOf(Index leafCount);

/// Sets the boxes of the internal nodes from those of the leaves, bottom up.
void FitInternalNodes(Span<Box> boxes, Index firstLeaf);

} // namespace gyre::GYRE_BACKEND
