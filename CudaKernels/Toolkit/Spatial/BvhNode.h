#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Math/Box.h"
#include "Core/Math/Triangle.h"
#include "Mesh/Locate/BvhLinks.h"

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

/// The bounds of a node in a BVH of shapes.
struct BvhNode {
  Box box;
  /// In a BVH of boxes, the highest item in the subtree; so in a leaf, its only item.
  Index maxItem = kNone;
  Index padding = 0;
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

/// Calls visit(item) for each leaf of a BVH of `count` boxes that enters(BvhNode) leads to.
template <class Enters, class Visit>
GYRE_FN void ForEachBoxIn(Span<const BvhNode> nodes, Index count, const Enters& enters, const Visit& visit) {
  const BvhLinks links = BvhLinks::Above(count);
  Index start = links.Root();
  const auto visitLeaf = [&](Index leaf) {
    visit(nodes[leaf].maxItem);
    return false;
  };
  links.Traverse(
      start, [&](Index node) { return enters(nodes[node]); }, visitLeaf);
}

/// Triangles in Morton order, and their BVH.
struct TriangleBvhView {
  static constexpr Index kLeafSize = 4;

  /// More may follow the last node.
  Span<const BvhNode> nodes;
  Span<const Triangle> triangles;

  /// Calls visit(t), ascending, for the triangles that may meet the box, until one returns true.
  template <class Visit>
  GYRE_FN bool FindNear(const Box& box, const Visit& visit) const {
    const BvhLinks links = BvhLinks::Above((triangles.Count() + kLeafSize - 1) / kLeafSize);
    const auto visitLeaf = [&](Index leaf) {
      const Index first = (leaf - links.firstLeaf) * kLeafSize;
      for (Index t = first; t < first + kLeafSize && t < triangles.Count(); ++t) {
        if (visit(t)) {
          return true;
        }
      }
      return false;
    };
    Index start = links.Root();
    return links.Traverse(
        start, [&](Index node) { return nodes[node].MayMeet(box); }, visitLeaf);
  }
};

} // namespace gyre::GYRE_BACKEND
