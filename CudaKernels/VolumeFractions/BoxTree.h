#pragma once

#include "Exec/Buffer.h"
#include "Math/Box.h"

namespace gyre::GYRE_BACKEND {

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
