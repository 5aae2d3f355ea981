#pragma once

#include "Core/Math/Vec.h"
#include "Mesh/Cells/Shape.h"

#include <array>
#include <optional>
#include <vector>

namespace gyre::GYRE_BACKEND {

/// The kinds of high-order cell, in VTK's order of nodes. They are worked out on the host, once a kind.

/// Equally spaced nodes interpolate badly long before this.
constexpr int kMaxOrder = 16;

/// A linear sub-cell, whose ids are the element's nodes.
struct ElementPart {
  Shape shape;
  std::vector<Index> nodes;
  /// The faces of a polyhedron, laid out as Cell::faces.
  std::vector<Index> faces{};
};

/// The powers of the three reference coordinates. In a pyramid the last may be negative.
using Monomial = std::array<int, 3>;

struct ReferenceElement {
  Shape shape = Shape::Empty;
  /// Along each axis, for a complete lattice of nodes; its basis is a product of linear factors. Otherwise
  /// zero.
  std::array<int, 3> orders{};
  std::vector<Vec3> nodes;
  /// A basis without a closed form has, for each node, a coefficient for each of these monomials.
  std::vector<Monomial> monomials;
  std::vector<double> coefficients;
  std::vector<ElementPart> parts;
};

/// `orders` is used where it fits the number of nodes. Nothing where no element of this shape has that many.
std::optional<ReferenceElement> MakeReferenceElement(Shape shape, int nodeCount, std::array<int, 3> orders);

/// The two halves of it that differ by kind.
std::vector<ElementPart> SplitIntoParts(const ReferenceElement& element);
void FitSerendipityBasis(ReferenceElement& element);

/// The reference coordinates of the corners. A pyramid has its apex at the origin, and its base at 1.
std::vector<Vec3> ReferenceCorners(Shape shape);

} // namespace gyre::GYRE_BACKEND
