#pragma once

#include "Core/Exec/Primitives/Algorithms.h"

namespace gyre::GYRE_BACKEND {

/// Lock-free union-find. A set's root is its lowest member, whatever the order of the joins.
struct DisjointSets {
  Span<Index> parents;

  GYRE_FN Index Root(Index member) const {
    for (Index parent = AtomicLoad(parents[member]); parent != member; parent = AtomicLoad(parents[member])) {
      // Path halving. Losing this race only leaves a path longer.
      const Index grandparent = AtomicLoad(parents[parent]);
      if (grandparent != parent) {
        AtomicReplace(parents[member], parent, grandparent);
      }
      member = grandparent;
    }
    return member;
  }

  GYRE_FN void Join(Index a, Index b) const {
    for (a = Root(a), b = Root(b); a != b; a = Root(a), b = Root(b)) {
      const Index low = a < b ? a : b;
      const Index high = a < b ? b : a;
      if (AtomicReplace(parents[high], high, low)) {
        return;
      }
    }
  }
};

/// The root of each member after connect(i, sets) has made its joins for each i below joinerCount.
template <class Connect>
Buffer<Index> ConnectedRoots(const char* label, Index memberCount, Index joinerCount,
                             const Connect& connect) {
  Buffer<Index> parents = Tabulate<Index>(
      label, memberCount, GYRE_LAMBDA(Index i) { return i; });
  const DisjointSets sets{parents.Write()};
  ForEach(
      label, joinerCount, GYRE_LAMBDA(Index i) { connect(i, sets); });
  return Tabulate<Index>(
      label, memberCount, GYRE_LAMBDA(Index i) { return sets.Root(i); });
}

} // namespace gyre::GYRE_BACKEND
