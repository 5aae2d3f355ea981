#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Types.h"

namespace gyre::GYRE_BACKEND {

/// The tree of every bounding volume hierarchy (BVH) in Gyre. It is a linear BVH (Lauterbach et al. 2009),
/// whose leaves lie along a Morton curve. Unlike theirs it splits by count, into a complete tree with four
/// children a node. So no link is stored, and a hierarchy is only an array with the bounds of each node: the
/// root first, and the leaves last.
struct BvhLinks {
  Index firstLeaf = 0;
  Index nodeCount = 0;

  GYRE_HOST_FN static BvhLinks Above(Index leafCount) {
    Index firstLeaf = 0;
    for (std::int64_t width = 1; width < leafCount; width *= 4) {
      firstLeaf += static_cast<Index>(width);
    }
    return {firstLeaf, firstLeaf + leafCount};
  }

  GYRE_HOST_FN Index Root() const { return nodeCount == 0 ? kNone : 0; }

  /// Calls visit(child) for the children that an internal node has. Those after the last leaf are missing.
  template <class Visit>
  GYRE_FN void ForEachChild(Index node, const Visit& visit) const {
    for (Index child = 4 * node + 1; child <= 4 * node + 4 && child < nodeCount; ++child) {
      visit(child);
    }
  }

  /// The first node after this one's subtree, or kNone.
  GYRE_FN static Index Skip(Index node) {
    while (node > 0 && node % 4 == 0) {
      node = (node - 1) / 4;
    }
    return node == 0 ? kNone : node + 1;
  }

  /// A stackless depth-first traversal by skip links (Smits 1998), which meets the leaves in Morton order.
  /// It goes on from `node`, descends where enters(node), and calls visitLeaf(node) at the leaves that it
  /// enters. It stops and returns true when a visit does, and a further call with the same `node` resumes.
  template <class Enters, class VisitLeaf>
  GYRE_FN bool Traverse(Index& node, const Enters& enters, const VisitLeaf& visitLeaf) const {
    bool stops = false;
    while (!stops && node != kNone) {
      const bool isEntered = node < nodeCount && enters(node);
      if (isEntered && node >= firstLeaf) {
        stops = visitLeaf(node);
      }
      node = isEntered && node < firstLeaf ? 4 * node + 1 : Skip(node);
    }
    return stops;
  }
};

} // namespace gyre::GYRE_BACKEND
