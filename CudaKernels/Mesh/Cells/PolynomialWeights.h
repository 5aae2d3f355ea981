#pragma once

#include "Mesh/Cells/HighOrder.h"

namespace gyre::GYRE_BACKEND {

/// A point's reference coordinates in the whole of part c, by Newton's method from one of the part's corners.
/// Not finite in a linear cell, and where the map is singular or folded.
GYRE_COLD_FN Vec3 FindInElement(const HighOrderView* cells, const Vec3* points, Index c, Vec3 point) {
  constexpr int kMaxIterations = 10;
  const Vec3 nowhere{kNotANumber, kNotANumber, kNotANumber};
  const WholeCell whole = cells->WholeOf(c);
  if (whole.element == nullptr) {
    return nowhere;
  }
  const Element& element = *whole.element;
  const int dimension = DimensionOf(element.shape);
  const Index start = whole.nodesOfPart[0];
  Vec3 at = cells->basis.nodes[element.firstNode + start];
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    Vec3 miss{};
    Mat3 tangents{};
    // At a node the slopes are in a table, so a straight cell takes one full evaluation.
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
      return MaxAbs(at) < 1.5 ? at : nowhere;
    }
  }
  return nowhere;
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
  const Vec3 at = FindInElement(cells, mesh.points.Data(), c, point);
  if (!IsFinite(at)) {
    return false;
  }
  const WholeCell whole = cells->WholeOf(c);
  for (int k = 0; k < whole.element->nodeCount; ++k) {
    visit(whole.ids[k], NodalWeight(cells, whole.element, k, at));
  }
  return true;
}

} // namespace gyre::GYRE_BACKEND
