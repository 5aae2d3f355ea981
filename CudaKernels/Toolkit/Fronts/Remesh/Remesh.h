#pragma once

#include "Toolkit/Fronts/FrontMesh.h"

namespace gyre::GYRE_BACKEND {

struct Spacing {
  /// The longest edge.
  double dx;
  /// Whether an edge across a sharp bend may be half as long as the others. The edge of a thin sheet then
  /// keeps its shape, which matters where a flow widens it again.
  bool sparesBends;
  Index maxTriangles;

  GYRE_HOST_FN double Shortest() const { return dx / 3; }
  GYRE_HOST_FN double ShortestAtBend() const { return sparesBends ? dx / 6 : dx / 3; }
};

/// Remeshes by the edge splits and collapses of Bo and Grove (2011), to which it adds Delaunay flips. No edge
/// is then longer than dx, and one is too short only where its collapse would tear or fold the surface.
/// Compact() must follow.
void Remesh(FrontMesh& front, const Spacing& spacing);

/// Prepares a surface of long slivers or large fans, as CAD exports, for Remesh(), and leaves any other
/// alone. Bisection keeps a sliver's shape, so it would make (length / dx)^2 triangles of each. Here the
/// edges are halved one level at a time, and the slivers are merged in between. The mesh must be compact, and
/// stays so.
void MergeSlivers(FrontMesh& front, const Spacing& spacing);

} // namespace gyre::GYRE_BACKEND
