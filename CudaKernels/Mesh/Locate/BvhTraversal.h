#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Types.h"

namespace gyre::GYRE_BACKEND {

/// The traversal of every bounding volume hierarchy (BVH): depth first and stackless, by skip links (Smits
/// 1998). Leaves come in the order in which they are stored, which is Morton order.
///
/// It goes on from `node`, descends where enters(node), and calls visitLeaf(node) at the leaves that it
/// enters. It stops and returns true when a visit does, and a further call with the same `node` resumes
/// there.
///
/// The tree has FirstChild(node), Skip(node) for the first node after its subtree, IsLeaf(node), Has(node),
/// which is false for a child that is missing, and IsEnd(node). Bvh.h computes these links, and BvhNode.h
/// stores them.
template <class Tree, class Enters, class VisitLeaf>
GYRE_FN bool TraverseBvh(const Tree& tree, Index& node, const Enters& enters, const VisitLeaf& visitLeaf) {
  bool stops = false;
  while (!stops && !tree.IsEnd(node)) {
    const bool isEntered = tree.Has(node) && enters(node);
    if (isEntered && tree.IsLeaf(node)) {
      stops = visitLeaf(node);
    }
    node = isEntered && !tree.IsLeaf(node) ? tree.FirstChild(node) : tree.Skip(node);
  }
  return stops;
}

} // namespace gyre::GYRE_BACKEND
