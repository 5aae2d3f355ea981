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

GYRE_FN double CubeWeight(const Vec3& at, int k) {
  return ((k & 1) != 0 ? at[0] : 1 - at[0]) * ((k & 2) != 0 ? at[1] : 1 - at[1]) *
         ((k & 4) != 0 ? at[2] : 1 - at[2]);
}

/// Finds a point's place in the unit cube by Newton's method. It fails where the cell's map is singular or
/// folded. `lift` is zero for a solid, and for a quad a normal of about its size.
GYRE_FN bool FindInCube(const MeshView& mesh, const Cell& cell, const Vec3& point, const Vec3& lift,
                        Vec3& at) {
  constexpr int kMaxIterations = 12;
  constexpr double kFarOutside = 0.55;
  // term[k] multiplies the coordinates whose bits are set in k.
  Vec3 term[8];
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    term[k] = mesh.Position(CubeCorner(cell, k)) - point;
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
    const Vec3 mixed = term[3] + term[7] * at[2];
    const Vec3 first = term[1] + term[5] * at[2];
    const Vec3 second = term[2] + term[6] * at[2];
    const Mat3 tangents{{first + mixed * at[1], second + mixed * at[0],
                         term[4] + term[5] * at[0] + (term[6] + term[7] * at[0]) * at[1]}};
    const Vec3 miss = term[0] + term[4] * at[2] + tangents[0] * at[0] + second * at[1];
    const Mat3 cofactors = Cofactors(tangents);
    const Vec3 change = cofactors * miss / Dot(cofactors[0], tangents[0]);
    at -= change;
    // The error left is the square of this change.
    if (SquaredNorm(change) < 1e-16) {
      return MaxAbs(at - Vec3{0.5, 0.5, 0.5}) < kFarOutside;
    }
  }
  return false;
}

/// Calls visit(point, weight) and returns true, where the shape functions apply.
template <class Visit>
GYRE_FN bool VisitShapeFunctions(const MeshView& mesh, const Cell& cell, const Vec3& point, const Vec3& lift,
                                 const Visit& visit) {
  Vec3 at;
  if (!HasShapeFunctions(cell.shape) || !FindInCube(mesh, cell, point, lift, at)) {
    return false;
  }
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    visit(CubeCorner(cell, k), CubeWeight(at, k));
  }
  return true;
}

} // namespace gyre::GYRE_BACKEND
