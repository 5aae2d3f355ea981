#pragma once

#include "Toolkit/Fronts/FrontMesh.h"

/// The three changes of an edge. The side runs from a to b, c is its apex, and d lies across it.
namespace gyre::GYRE_BACKEND {

GYRE_FN void Pair(const TriangleMeshView& mesh, Index side, Index twin) {
  if (side != kNone) {
    mesh.twins[side] = twin;
  }
  if (twin != kNone) {
    mesh.twins[twin] = side;
  }
}

/// For a point that several changes may share. Any of their sides will do.
GYRE_FN void SetSpoke(const TriangleMeshView& mesh, Index p, Index side) {
  AtomicStore(mesh.spokes[p], side);
}

/// Cuts one triangle from its apex to `middle`. The side keeps its start, and the returned one has the rest.
GYRE_FN Index SplitTriangle(const TriangleMeshView& mesh, Index side, Index middle, Index newTriangle) {
  const Index next = NextSide(side);
  const Index rest = 3 * newTriangle;
  const Index end = mesh.To(side);
  mesh.corners[rest] = middle;
  mesh.corners[rest + 1] = end;
  mesh.corners[rest + 2] = mesh.Apex(side);
  mesh.corners[next] = middle;
  mesh.twins[rest] = kNone;
  Pair(mesh, rest + 1, mesh.twins[next]);
  Pair(mesh, next, rest + 2);
  SetSpoke(mesh, end, rest + 1);
  return rest;
}

/// Takes two new triangles, or one on a rim.
GYRE_FN void SplitEdge(const TriangleMeshView& mesh, Index side, Index middle, Index newTriangle) {
  const Index twin = mesh.twins[side];
  const Index rest = SplitTriangle(mesh, side, middle, newTriangle);
  mesh.spokes[middle] = rest;
  if (twin != kNone) {
    Pair(mesh, side, SplitTriangle(mesh, twin, middle, newTriangle + 1));
    Pair(mesh, twin, rest);
  }
}

/// Removes a triangle, and joins those beside its other two sides. Returns a side that leaves its collapsed
/// edge.
GYRE_FN Index RemoveTriangle(const TriangleMeshView& mesh, Index side) {
  const Index fromApex = mesh.twins[NextSide(side)];
  const Index toApex = mesh.twins[PreviousSide(side)];
  Pair(mesh, fromApex, toApex);
  SetSpoke(mesh, mesh.Apex(side), fromApex != kNone ? fromApex : NextSide(toApex));
  for (Index& corner : mesh.corners.Slice(side - side % 3, 3)) {
    corner = kNone;
  }
  return toApex != kNone ? toApex : NextSide(fromApex);
}

/// b goes.
GYRE_FN void CollapseEdge(const TriangleMeshView& mesh, Index side) {
  const Index a = mesh.From(side);
  const Index b = mesh.To(side);
  const Index twin = mesh.twins[side];
  mesh.ForEachSpoke(b, [&](Index spoke) { mesh.corners[spoke] = a; });
  mesh.spokes[b] = kNone;
  mesh.spokes[a] = RemoveTriangle(mesh, side);
  if (twin != kNone) {
    mesh.spokes[a] = RemoveTriangle(mesh, twin);
  }
}

/// The side then runs from d to c.
GYRE_FN void FlipEdge(const TriangleMeshView& mesh, Index side) {
  const Index sides[2] = {side, mesh.twins[side]};
  Index starts[2];
  Index apexes[2];
  Index besideNext[2];
  Index besidePrevious[2];
  for (int k = 0; k < 2; ++k) {
    starts[k] = mesh.From(sides[k]);
    apexes[k] = mesh.Apex(sides[k]);
    besideNext[k] = mesh.twins[NextSide(sides[k])];
    besidePrevious[k] = mesh.twins[PreviousSide(sides[k])];
  }
  for (int k = 0; k < 2; ++k) {
    const Index next = NextSide(sides[k]);
    const Index previous = PreviousSide(sides[k]);
    mesh.corners[sides[k]] = apexes[1 - k];
    mesh.corners[next] = apexes[k];
    mesh.corners[previous] = starts[k];
    Pair(mesh, next, besidePrevious[k]);
    Pair(mesh, previous, besideNext[1 - k]);
    SetSpoke(mesh, starts[k], previous);
    SetSpoke(mesh, apexes[k], next);
  }
}

enum class Obstacle : std::uint8_t {
  None,
  /// A rim would be pinched or closed, or a piece would be left flat.
  Outline,
  /// The ends have a third neighbour in common: three edges go round a neck.
  Neck,
};

/// What would keep the surface from being the same manifold after a collapse.
GYRE_FN Obstacle ObstacleToCollapse(const TriangleMeshView& mesh, Index side) {
  const Index a = mesh.From(side);
  const Index b = mesh.To(side);
  const Index twin = mesh.twins[side];
  const Index c = mesh.Apex(side);
  const Index d = mesh.Opposite(side);
  const bool isLone = mesh.twins[NextSide(side)] == kNone && mesh.twins[PreviousSide(side)] == kNone;
  const bool isTetrahedron =
      twin != kNone && mesh.Opposite(NextSide(side)) == d && mesh.Opposite(PreviousSide(side)) == d;
  if (isLone || isTetrahedron || c == d || (twin != kNone && mesh.IsOnRim(a) && mesh.IsOnRim(b))) {
    return Obstacle::Outline;
  }
  int shared = 0;
  mesh.ForEachNeighbour(a, [&](Index q, Index) { shared += q == b || mesh.AreNeighbours(b, q) ? 1 : 0; });
  return shared == (twin == kNone ? 2 : 3) ? Obstacle::None : Obstacle::Neck;
}

} // namespace gyre::GYRE_BACKEND
