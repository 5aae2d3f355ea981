#pragma once

#include "Mesh/Cells/HighOrder/HighOrder.h"

namespace gyre::GYRE_BACKEND {

/// A point's reference coordinates in the whole of a part.
struct ElementLocation {
  Vec3 at;
  /// kNone in a linear cell, and where the map is singular or folded.
  Index part;
};

/// Newton's method from one of the part's corners, or from the element's middle. Where it does not settle,
/// `at` is its last guess.
GYRE_FN ElementLocation InvertElement(const HighOrderView* cells, const Vec3* points, Index c,
                                      const Vec3& point, bool fromMiddle) {
  constexpr int kMaxIterations = 10;
  const WholeCell whole = cells->WholeOf(c);
  const Element& element = *whole.element;
  const int dimension = DimensionOf(element.shape);
  const Index start = fromMiddle ? element.nodeCount : whole.nodesOfPart[0];
  Vec3 at = cells->basis.nodes[element.firstNode + start];
  for (int iteration = fromMiddle ? 1 : 0; iteration < kMaxIterations; ++iteration) {
    Vec3 miss{};
    Mat3 tangents{};
    // The derivatives at a node are tabulated, so a straight-sided cell takes only one full evaluation.
    const Span<const NodeTerm> known = cells->slopes[element.firstNode + start];
    for (int i = 0; i < (iteration == 0 ? known.Count() : element.nodeCount); ++i) {
      const NodeTerm term = iteration == 0 ? known[i] : NodeTerm{cells->basis.Nodal(element, i, at), i};
      const Vec3 offset = points[whole.ids[term.node]] - point;
      miss += offset * term.jet.value;
      tangents += Outer(term.jet.slopes, offset);
    }
    tangents = CompletedTangents(tangents, dimension);
    Vec3 change = Cofactors(tangents) * (iteration == 0 ? points[whole.ids[start]] - point : miss) /
                  Determinant(tangents);
    change[2] = dimension == 3 ? change[2] : 0;
    at -= change;
    // The error left is the square of this change.
    if (iteration > 0 && SquaredNorm(change) < 1e-14) {
      return {at, c};
    }
  }
  return {at, kNone};
}

/// How far inside side s of a reference element a point lies. Infinite for a side that it lacks, and in a
/// pyramid.
GYRE_FN double DepthBehind(Shape shape, int s, const Vec3& at) {
  const int shared = shape == Shape::Tetrahedron                         ? 3
                     : shape == Shape::Triangle || shape == Shape::Wedge ? 2
                                                                         : 1;
  const int axis = s % 3;
  const double along = axis == 0 ? at[0] : axis == 1 ? at[1] : at[2];
  if (shape == Shape::Pyramid || axis >= DimensionOf(shape) || (s > 3 && axis < shared)) {
    return kInfinity;
  }
  return s < 3 ? along : 1 - along - (s == 3 && shared > 1 ? at[1] : 0) - (s == 3 && shared > 2 ? at[2] : 0);
}

/// A part of the high-order cell that has the corners of this one's side s, or kNone.
GYRE_FN Index PartBehind(const HighOrderView* cells, const ListsView<Index>& links, const WholeCell& whole,
                         int s) {
  const Element& element = *whole.element;
  const auto isOnSide = [&](int k) {
    return DepthBehind(element.shape, s, cells->basis.nodes[element.firstNode + k]) == 0;
  };
  int first = 0;
  while (!isOnSide(first)) {
    ++first;
  }
  for (const Index part : links[whole.ids[first]]) {
    const WholeCell other = cells->WholeOf(part);
    bool hasSide = other.element != nullptr && other.ids != whole.ids;
    for (int k = first + 1; hasSide && k < FixedCornerCount(element.shape); ++k) {
      hasSide = !isOnSide(k) ||
                Cell{{}, FixedCornerCount(other.element->shape), other.ids}.Find(whole.ids[k]) != kNone;
    }
    if (hasSide) {
      return part;
    }
  }
  return kNone;
}

/// In a thin, curved layer, a subcell's chords pass through other cells than its parent. So this walks on
/// from the parent of subcell c, through the side that the point lies furthest beyond.
GYRE_COLD_FN ElementLocation FindInElement(const HighOrderView* cells, const Vec3* points,
                                           ListsView<Index> links, Index c, Vec3 point) {
  constexpr int kMaxMoves = 32;
  ElementLocation best{{}, kNone};
  double bestDepth = -0.5;
  for (int move = 0; move < kMaxMoves && c != kNone; ++move) {
    const WholeCell whole = cells->WholeOf(c);
    if (whole.element == nullptr) {
      break;
    }
    ElementLocation where{{}, kNone};
    for (int attempt = Min(move, 1); attempt < 2 && where.part == kNone; ++attempt) {
      where = InvertElement(cells, points, c, point, attempt > 0);
    }
    int side = 0;
    for (int s = 1; s < 6; ++s) {
      side =
          DepthBehind(whole.element->shape, s, where.at) < DepthBehind(whole.element->shape, side, where.at)
              ? s
              : side;
    }
    const double depth = DepthBehind(whole.element->shape, side, where.at);
    if (where.part != kNone && depth > bestDepth && MaxAbs(where.at) < 1.5) {
      best = where;
      bestDepth = depth;
    }
    c = depth < -1e-6 ? PartBehind(cells, links, whole, side) : kNone;
  }
  return best;
}

GYRE_COLD_FN double NodalWeight(const HighOrderView* cells, const Element* element, int k, Vec3 at) {
  return cells->basis.Nodal(*element, k, at).value;
}

/// Calls visit(point, weight) and returns true, where cell c is part of a high-order one. `cells` may be
/// null.
template <class Visit>
GYRE_FN bool VisitPolynomial(const HighOrderView* cells, const MeshView& mesh, Index c, const Vec3& point,
                             const Visit& visit) {
  if (cells == nullptr) {
    return false;
  }
  const ElementLocation where = FindInElement(cells, mesh.points.Data(), mesh.links, c, point);
  if (where.part == kNone) {
    return false;
  }
  const WholeCell whole = cells->WholeOf(where.part);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only parts of elements are found.
  for (int k = 0; k < whole.element->nodeCount; ++k) {
    visit(whole.ids[k], NodalWeight(cells, whole.element, k, where.at));
  }
  return true;
}

} // namespace gyre::GYRE_BACKEND
