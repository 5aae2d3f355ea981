#pragma once

#include "Mesh/Boundary/Revolution.h"
#include "Mesh/Cells/HighOrder/HighOrder.h"

namespace gyre::GYRE_BACKEND {

/// A point at which an integral over a surface takes its values.
struct QuadraturePoint {
  Vec3 position;
  /// Its share of the surface, along the normal. In a meridional mesh it includes the way round the axis.
  Vec3 area;
  /// Its coordinates in a high-order cell.
  Vec3 reference;
  Index cell;
  /// The face or the surface that it belongs to.
  Index item;
};

/// What turns a length in a meridional mesh into an area of its body, by Pappus's theorem. Otherwise 1.
GYRE_FN double SweepAt(const Revolution& body, const Vec3& point) {
  return body.form == Revolution::Form::Meridional ? (body.isTwoSided ? 1 : 2) * kPi * body.WeightAt(point)
                                                   : 1;
}

/// A polynomial's value, and its derivatives along the reference axes.
template <int N>
struct PolynomialJet {
  Vec<N> value;
  Mat<N> slopes;
};

/// Evaluates the polynomial that has the value valueOf(p) at each node of a high-order cell.
template <int N, class ValueOf>
GYRE_FN PolynomialJet<N> EvaluatePolynomial(const BasisView& basis, const WholeCell& whole,
                                            const Vec3& reference, const ValueOf& valueOf) {
  const Vec<N> first = valueOf(whole.ids[0]);
  PolynomialJet<N> sum{};
  for (int k = 1; k < whole.element->nodeCount; ++k) {
    const Jet jet = basis.Nodal(*whole.element, k, reference);
    const Vec<N> delta = valueOf(whole.ids[k]) - first;
    sum.value += delta * jet.value;
    sum.slopes += Outer(delta, jet.slopes);
  }
  return {first + sum.value, sum.slopes};
}

/// The reference coordinates of a corner of one of a high-order cell's parts.
GYRE_FN Vec3 ReferenceOf(const BasisView& basis, const WholeCell& whole, const Cell& part, Index p) {
  return basis.nodes[whole.element->firstNode + whole.nodesOfPart[part.Find(p)]];
}

} // namespace gyre::GYRE_BACKEND
