#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

/// A slab parallel to x, along which rays run (Kay and Kajiya 1986). It bounds slanting slivers, which fill
/// little of their box. All zeros is none.
struct RaySlab {
  /// Its normal.
  float y = 0;
  float z = 0;
  /// From the box's low corner, over the sum of the box's sides in y and z.
  float low = 0;
  float high = 0;
};

/// A binary tree of boxes lies in preorder, so a walk needs no stack.
struct BoxNode {
  Box box;
  /// The first node that is not below this one.
  Index after;
  /// A leaf's items; a branch has none.
  Index first;
  Index count;
  /// In a tree of boxes, the highest item in or below it.
  Index top;
  /// Only in a tree of triangles. It takes two to bound a part of a fan.
  Tuple<RaySlab, 2> slabs{};

  GYRE_FN double SlabUnit() const { return (box.high[1] - box.low[1]) + (box.high[2] - box.low[2]); }

  /// For a tree of triangles. The other box may be endless in x.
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

/// Calls visit(item) for the items of the leaves that enters(node) leads to, until one returns true.
template <class Enters, class Visit>
GYRE_FN bool FindInTree(Span<const BoxNode> nodes, Index root, const Enters& enters, const Visit& visit) {
  for (Index at = root, end = nodes[root].after; at < end;) {
    const BoxNode& node = nodes[at];
    if (!enters(node)) {
      at = node.after;
      continue;
    }
    for (Index item = node.first; item < node.first + node.count; ++item) {
      if (visit(item)) {
        return true;
      }
    }
    ++at;
  }
  return false;
}

} // namespace gyre::GYRE_BACKEND
