#pragma once

#include "Mesh/Cells/Geometry.h"

/// The usual shape functions of quads, pyramids, wedges and hexahedra, each taken as a hexahedron.
namespace gyre::GYRE_BACKEND {

GYRE_FN bool HasShapeFunctions(Shape shape) {
  return shape == Shape::Hexahedron || shape == Shape::Wedge || shape == Shape::Pyramid ||
         shape == Shape::Quad;
}

/// The point at corner (k & 1, k >> 1 & 1, k >> 2) of the unit cube.
GYRE_FN Index CubeCorner(const Cell& cell, int k) {
  // One hexadecimal digit a corner, the first on the right.
  const unsigned solid = cell.shape == Shape::Wedge ? 0x55432210 : 0x44442310;
  const unsigned corners =
      cell.shape == Shape::Hexahedron ? 0x67542310 : (cell.shape == Shape::Quad ? 0x23102310 : solid);
  return cell[static_cast<int>(corners >> (4 * k) & 7)];
}

template <class Real>
GYRE_FN Real CubeWeight(const Vec<3, Real>& at, int k) {
  return ((k & 1) != 0 ? at[0] : 1 - at[0]) * ((k & 2) != 0 ? at[1] : 1 - at[1]) *
         ((k & 4) != 0 ? at[2] : 1 - at[2]);
}

/// Finds a point's place in the unit cube by Newton's method. It fails where the cell's map is singular or
/// folded. offsetOf(p) leads from the point to a corner. `lift` is zero for a solid, and for a quad a normal
/// of about its size.
template <class Real, class OffsetOf>
GYRE_FN bool FindInCube(const Cell& cell, const OffsetOf& offsetOf, const Vec<3, Real>& lift,
                        Vec<3, Real>& at) {
  using Vector = Vec<3, Real>;
  constexpr int kMaxIterations = 12;
  constexpr Real kFarOutside = 0.55;
  constexpr Real kSquaredLastChange = std::is_same_v<Real, float> ? 1e-6 : 1e-16;
  // term[k] multiplies the coordinates whose bits are set in k.
  Vector term[8];
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    term[k] = offsetOf(CubeCorner(cell, k));
  }
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    GYRE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if ((k >> axis & 1) != 0) {
        term[k] -= term[k ^ 1 << axis];
      }
    }
  }
  term[4] += lift;
  at = {0.5, 0.5, 0.5};
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const Vector mixed = term[3] + term[7] * at[2];
    const Vector first = term[1] + term[5] * at[2];
    const Vector second = term[2] + term[6] * at[2];
    const Mat<3, Real> tangents{{first + mixed * at[1], second + mixed * at[0],
                                 term[4] + term[5] * at[0] + (term[6] + term[7] * at[0]) * at[1]}};
    const Vector miss = term[0] + term[4] * at[2] + tangents[0] * at[0] + second * at[1];
    const Mat<3, Real> cofactors = Cofactors(tangents);
    const Vector change = cofactors * miss / Dot(cofactors[0], tangents[0]);
    at -= change;
    // The error left is the square of this change.
    if (SquaredNorm(change) < kSquaredLastChange) {
      return MaxAbs(at - Vector{0.5, 0.5, 0.5}) < kFarOutside;
    }
  }
  return false;
}

/// Calls visit(point, weight) and returns true, where the shape functions apply.
template <class Real, class OffsetOf, class Visit>
GYRE_FN bool VisitShapeFunctions(const Cell& cell, const OffsetOf& offsetOf, const Vec<3, Real>& lift,
                                 const Visit& visit) {
  Vec<3, Real> at;
  if (!HasShapeFunctions(cell.shape) || !FindInCube(cell, offsetOf, lift, at)) {
    return false;
  }
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    visit(CubeCorner(cell, k), CubeWeight(at, k));
  }
  return true;
}

} // namespace gyre::GYRE_BACKEND
