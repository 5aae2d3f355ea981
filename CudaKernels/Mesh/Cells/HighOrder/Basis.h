#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Mat.h"
#include "Mesh/Cells/Shape.h"

namespace gyre::GYRE_BACKEND {

/// The shape functions of the ReferenceElements, on the device.

struct Element {
  int orders[3];
  /// Where the element starts in the tables. It has one node more than its cells have: its centre.
  Index firstNode;
  Index nodeCount;
  Index firstMonomial;
  Index monomialCount;
  Index firstCoefficient;
  Index firstPart;
  Index partCount;
  Shape shape;
  bool isBezier;
  /// Elements are uploaded as bytes, and padding would be unset.
  std::uint8_t unused[2];
};

/// A function's value, and its derivatives along the reference axes.
struct Jet {
  double value;
  Vec3 slopes;

  GYRE_FN void MultiplyBy(double factor, const Vec3& slopesOfFactor) {
    slopes = slopes * factor + slopesOfFactor * value;
    value *= factor;
  }
};

struct BasisView {
  Span<const Element> elements;
  /// The nodes' reference coordinates.
  Span<const Vec3> nodes;
  Span<const Tuple<int, 3>> monomials;
  Span<const double> coefficients;

  /// The function that is 1 at node k and 0 at the others. Slopes that nobody reads cost nothing.
  GYRE_FN Jet Nodal(const Element& element, int k, const Vec3& at) const {
    if (element.monomialCount > 0) {
      return SumMonomials(element, k, at);
    }
    // Silvester's product form, which serves tensor products and simplices alike.
    Jet jet{1, {}};
    double divisor = 1;
    ForEachBarycentric(element, k, at, [&](double coordinate, const Vec3& slopes, int order, int steps) {
      for (int j = 0; j < steps; ++j) {
        jet.MultiplyBy(order * coordinate - j, slopes * order);
        divisor *= j + 1;
      }
    });
    return {jet.value / divisor, jet.slopes / divisor};
  }

  /// The Bernstein polynomial of control point k, less a factor that all have in common.
  GYRE_FN double Bernstein(const Element& element, int k, const Vec3& at) const {
    double value = 1;
    ForEachBarycentric(element, k, at, [&](double coordinate, const Vec3&, int, int steps) {
      for (int j = 0; j < steps; ++j) {
        value *= (std::fabs(coordinate) < 1e-12 ? 0 : coordinate) / (j + 1);
      }
    });
    return value;
  }

private:
  /// Calls visit(coordinate, its slopes, order, steps) for each side of a lattice, with the number of steps
  /// from that side to node k.
  template <class Visit>
  GYRE_FN void ForEachBarycentric(const Element& element, int k, const Vec3& at, const Visit& visit) const {
    const Vec3 node = nodes[element.firstNode + k];
    // The first axes of a triangle, wedge or tetrahedron share their far side.
    const int shared = element.shape == Shape::Tetrahedron
                           ? 3
                           : (element.shape == Shape::Triangle || element.shape == Shape::Wedge ? 2 : 1);
    double rest = 1;
    Vec3 slopesOfRest{};
    int stepsTaken = 0;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int order = element.orders[axis];
      const auto steps = static_cast<int>(std::rint(node[axis] * order));
      const Vec3 slopes{axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0};
      visit(at[axis], slopes, order, steps);
      rest -= at[axis];
      slopesOfRest -= slopes;
      stepsTaken += steps;
      if (axis + 1 >= shared) {
        visit(rest, slopesOfRest, order, order - stepsTaken);
        rest = 1;
        slopesOfRest = {};
        stepsTaken = 0;
      }
    }
  }

  GYRE_FN Jet SumMonomials(const Element& element, int k, const Vec3& at) const {
    // At a pyramid's apex the other two coordinates vanish too.
    const double inverse = 1 / (std::fabs(at[2]) > 1e-12 ? at[2] : 1e-12);
    Jet sum{};
    for (Index m = 0; m < element.monomialCount; ++m) {
      const Tuple<int, 3> powers = monomials[element.firstMonomial + m];
      Jet term{coefficients[element.firstCoefficient + k * element.monomialCount + m], {}};
      for (int j = 0; j < powers[0]; ++j) {
        term.MultiplyBy(at[0], {1, 0, 0});
      }
      for (int j = 0; j < powers[1]; ++j) {
        term.MultiplyBy(at[1], {0, 1, 0});
      }
      for (int j = 0; j < Max(powers[2], -powers[2]); ++j) {
        term.MultiplyBy(powers[2] > 0 ? at[2] : inverse, {0, 0, powers[2] > 0 ? 1 : -inverse * inverse});
      }
      sum = {sum.value + term.value, sum.slopes + term.slopes};
    }
    return sum;
  }
};

} // namespace gyre::GYRE_BACKEND
