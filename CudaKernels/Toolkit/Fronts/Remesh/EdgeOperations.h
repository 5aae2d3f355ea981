#pragma once

#include "Toolkit/Fronts/FrontMesh.h"

/// Edge split, collapse and flip on a half-edge mesh. In each, `halfEdge` runs from a to b, c is
/// the apex of its triangle, and d is the apex of the triangle across it.
namespace gyre::GYRE_BACKEND {

GYRE_FN void Pair(const TriangleMeshView& mesh, Index halfEdge, Index twin) {
  if (halfEdge != kNone) {
    mesh.twins[halfEdge] = twin;
  }
  if (twin != kNone) {
    mesh.twins[twin] = halfEdge;
  }
}

/// Sets the outgoing half-edge of a point that several operations may share. Any of theirs will do.
GYRE_FN void SetSpoke(const TriangleMeshView& mesh, Index p, Index halfEdge) {
  AtomicStore(mesh.spokes[p], halfEdge);
}

/// Cuts one triangle from its apex to `middle`. The half-edge keeps its start, and the returned one is the
/// rest of it.
GYRE_FN Index SplitTriangle(const TriangleMeshView& mesh, Index halfEdge, Index middle, Index newTriangle) {
  const Index next = NextHalfEdge(halfEdge);
  const Index rest = 3 * newTriangle;
  const Index end = mesh.To(halfEdge);
  mesh.corners[rest] = middle;
  mesh.corners[rest + 1] = end;
  mesh.corners[rest + 2] = mesh.Apex(halfEdge);
  mesh.corners[next] = middle;
  mesh.twins[rest] = kNone;
  Pair(mesh, rest + 1, mesh.twins[next]);
  Pair(mesh, next, rest + 2);
  SetSpoke(mesh, end, rest + 1);
  return rest;
}

/// Fills two new triangles from `newTriangle` on, or one on the boundary.
GYRE_FN void SplitEdge(const TriangleMeshView& mesh, Index halfEdge, Index middle, Index newTriangle) {
  const Index twin = mesh.twins[halfEdge];
  const Index rest = SplitTriangle(mesh, halfEdge, middle, newTriangle);
  mesh.spokes[middle] = rest;
  if (twin != kNone) {
    Pair(mesh, halfEdge, SplitTriangle(mesh, twin, middle, newTriangle + 1));
    Pair(mesh, twin, rest);
  }
}

/// Removes a triangle, and joins the neighbours at its other two edges. Returns a half-edge that leaves the
/// merged point.
GYRE_FN Index RemoveTriangle(const TriangleMeshView& mesh, Index halfEdge) {
  const Index fromApex = mesh.twins[NextHalfEdge(halfEdge)];
  const Index toApex = mesh.twins[PreviousHalfEdge(halfEdge)];
  Pair(mesh, fromApex, toApex);
  SetSpoke(mesh, mesh.Apex(halfEdge), fromApex != kNone ? fromApex : NextHalfEdge(toApex));
  for (Index& corner : mesh.corners.Slice(halfEdge - halfEdge % 3, 3)) {
    corner = kNone;
  }
  return toApex != kNone ? toApex : NextHalfEdge(fromApex);
}

/// Merges b into a. The link condition must hold.
GYRE_FN void CollapseEdge(const TriangleMeshView& mesh, Index halfEdge) {
  const Index a = mesh.From(halfEdge);
  const Index b = mesh.To(halfEdge);
  const Index twin = mesh.twins[halfEdge];
  mesh.ForEachSpoke(b, [&](Index spoke) { mesh.corners[spoke] = a; });
  mesh.spokes[b] = kNone;
  mesh.spokes[a] = RemoveTriangle(mesh, halfEdge);
  if (twin != kNone) {
    mesh.spokes[a] = RemoveTriangle(mesh, twin);
  }
}

/// Afterwards the half-edge runs from d to c.
GYRE_FN void FlipEdge(const TriangleMeshView& mesh, Index halfEdge) {
  const Index halfEdges[2] = {halfEdge, mesh.twins[halfEdge]};
  Index starts[2];
  Index apexes[2];
  Index besideNext[2];
  Index besidePrevious[2];
  for (int k = 0; k < 2; ++k) {
    starts[k] = mesh.From(halfEdges[k]);
    apexes[k] = mesh.Apex(halfEdges[k]);
    besideNext[k] = mesh.twins[NextHalfEdge(halfEdges[k])];
    besidePrevious[k] = mesh.twins[PreviousHalfEdge(halfEdges[k])];
  }
  for (int k = 0; k < 2; ++k) {
    const Index next = NextHalfEdge(halfEdges[k]);
    const Index previous = PreviousHalfEdge(halfEdges[k]);
    mesh.corners[halfEdges[k]] = apexes[1 - k];
    mesh.corners[next] = apexes[k];
    mesh.corners[previous] = starts[k];
    Pair(mesh, next, besidePrevious[k]);
    Pair(mesh, previous, besideNext[1 - k]);
    SetSpoke(mesh, starts[k], previous);
    SetSpoke(mesh, apexes[k], next);
  }
}

enum class LinkCondition : std::uint8_t {
  Holds,
  /// A boundary would be pinched or closed, or a component would be left flat.
  Degenerate,
  /// The ends have a third neighbour in common: three edges go round a neck.
  Neck,
};

/// The link condition (Dey, Edelsbrunner, Guha and Nekhayev 1999), under which a collapse keeps the surface's
/// topology.
GYRE_FN LinkCondition CheckLinkCondition(const TriangleMeshView& mesh, Index halfEdge) {
  const Index a = mesh.From(halfEdge);
  const Index b = mesh.To(halfEdge);
  const Index twin = mesh.twins[halfEdge];
  const Index c = mesh.Apex(halfEdge);
  const Index d = mesh.Opposite(halfEdge);
  const bool isLone =
      mesh.twins[NextHalfEdge(halfEdge)] == kNone && mesh.twins[PreviousHalfEdge(halfEdge)] == kNone;
  const bool isTetrahedron = twin != kNone && mesh.Opposite(NextHalfEdge(halfEdge)) == d &&
                             mesh.Opposite(PreviousHalfEdge(halfEdge)) == d;
  if (isLone || isTetrahedron || c == d || (twin != kNone && mesh.IsOnBoundary(a) && mesh.IsOnBoundary(b))) {
    return LinkCondition::Degenerate;
  }
  int shared = 0;
  mesh.ForEachNeighbour(a, [&](Index q, Index) { shared += q == b || mesh.AreNeighbours(b, q) ? 1 : 0; });
  return shared == (twin == kNone ? 2 : 3) ? LinkCondition::Holds : LinkCondition::Neck;
}

} // namespace gyre::GYRE_BACKEND
