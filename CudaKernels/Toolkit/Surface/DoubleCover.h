#pragma once

#include "Core/Exec/Primitives/DisjointSets.h"

namespace gyre::GYRE_BACKEND {

/// Orients triangles consistently, by union-find on the orientation double cover. Unlike a flood fill it is
/// parallel, and its result does not depend on the order of the joins.
struct DoubleCover {
  /// Members 2 t and 2 t + 1 are the front and the back of triangle t.
  DisjointSets sets;

  /// Joins two triangles across their edge. They disagree if it runs the same way in both.
  GYRE_FN void Join(Index a, Index b, bool disagree) const {
    sets.Join(2 * a, 2 * b + (disagree ? 1 : 0));
    sets.Join(2 * a + 1, 2 * b + (disagree ? 0 : 1));
  }

  /// The lowest triangle of t's component.
  GYRE_FN Index FirstOf(Index t) const { return sets.Root(2 * t) / 2; }

  /// Whether t is oriented against that one. In a non-orientable component, none is.
  GYRE_FN bool IsReversed(Index t) const { return sets.Root(2 * t) % 2 != 0; }
};

} // namespace gyre::GYRE_BACKEND
