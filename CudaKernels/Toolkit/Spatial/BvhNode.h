#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Math/Box.h"
#include "Mesh/Locate/BvhTraversal.h"

namespace gyre::GYRE_BACKEND {

/// A bounding slab (Kay and Kajiya 1986) parallel to x, which is the direction of the rays. It bounds slanted
/// slivers, which fill little of their box. All zeros means no slab.
struct RaySlab {
  /// The slab's unit normal.
  float y = 0;
  float z = 0;
  /// The slab's limits, measured from the box's low corner in units of BvhNode::SlabUnit().
  float low = 0;
  float high = 0;
};

/// A node of a binary BVH over shapes, stored in preorder with skip links. Unlike the complete tree of Bvh.h,
/// it splits where the Morton keys do, so its links must be stored. That keeps the boxes tight on a surface,
/// whose triangles fill space very unevenly.
struct BvhNode {
  Box box;
  /// The skip link: the first node after this one's subtree.
  Index skip;
  /// The range of a leaf's items. An internal node has a count of 0.
  Index first;
  Index count;
  /// In a BVH of boxes, the highest item in the subtree.
  Index maxItem;
  /// Set only in a BVH of triangles. It takes two slabs to bound a sector of a fan.
  Tuple<RaySlab, 2> slabs{};

  GYRE_FN double SlabUnit() const { return (box.high[1] - box.low[1]) + (box.high[2] - box.low[2]); }

  /// Whether the node's triangles may meet a box, which may be infinite in x.
  GYRE_FN bool MayMeet(const Box& other) const {
    if (!box.Overlaps(other)) {
      return false;
    }
    return slabs[0].low == slabs[0].high || (MeetsSlab(slabs[0], other) && MeetsSlab(slabs[1], other));
  }

  GYRE_FN bool MeetsSlab(const RaySlab& slab, const Box& other) const {
    const double y0 = slab.y * (other.low[1] - box.low[1]);
    const double y1 = slab.y * (other.high[1] - box.low[1]);
    const double z0 = slab.z * (other.low[2] - box.low[2]);
    const double z1 = slab.z * (other.high[2] - box.low[2]);
    return !(Max(y0, y1) + Max(z0, z1) < slab.low * SlabUnit() ||
             Min(y0, y1) + Min(z0, z1) > slab.high * SlabUnit());
  }
};

/// One hierarchy in an array of nodes that may hold several.
struct LinkedBvhView {
  Span<const BvhNode> nodes;
  /// The skip link of its root.
  Index end;

  GYRE_FN bool IsEnd(Index node) const { return node >= end; }
  GYRE_FN bool Has(Index /*node*/) const { return true; }
  GYRE_FN bool IsLeaf(Index node) const { return nodes[node].count > 0; }
  GYRE_FN Index FirstChild(Index node) const { return node + 1; }
  GYRE_FN Index Skip(Index node) const { return nodes[node].skip; }
};

/// Calls visit(item) for the items of the leaves that enters(BvhNode) leads to, until one returns true.
/// Where `Shares` threads deal out the items of each leaf, this one takes the given share.
template <Index Shares = 1, class Enters, class Visit>
GYRE_FN bool FindInBvh(Span<const BvhNode> nodes, Index root, const Enters& enters, const Visit& visit,
                       Index share = 0) {
  const auto visitLeaf = [&](Index leaf) {
    const BvhNode& node = nodes[leaf];
    for (Index item = node.first + share; item < node.first + node.count; item += Shares) {
      if (visit(item)) {
        return true;
      }
    }
    return false;
  };
  return TraverseBvh(
      LinkedBvhView{nodes, nodes[root].skip}, root, [&](Index node) { return enters(nodes[node]); },
      visitLeaf);
}

} // namespace gyre::GYRE_BACKEND
