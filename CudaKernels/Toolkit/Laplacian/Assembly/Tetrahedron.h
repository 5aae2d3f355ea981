#pragma once

#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {

/// A tetrahedron's edges from one corner: the k-th leads to corner ^ (k + 1).
GYRE_FN Mat3 EdgesFrom(const MeshView& mesh, const Index* ids, int corner) {
  const Vec3 origin = mesh.points[ids[corner]];
  return {{mesh.points[ids[corner ^ 1]] - origin, mesh.points[ids[corner ^ 2]] - origin,
           mesh.points[ids[corner ^ 3]] - origin}};
}

/// A cheap test that a tetrahedron is far from flat. Nearly all pass, and need no test against round-off.
GYRE_FN bool IsWellShaped(const Mat3& edges) {
  const double volume = Determinant(edges);
  const double squared = SquaredNorm(edges[0]) + SquaredNorm(edges[1]) + SquaredNorm(edges[2]);
  return volume * volume > 1e-6 * squared * squared * squared;
}

} // namespace gyre::GYRE_BACKEND
