#pragma once

#include "Toolkit/Fronts/FrontMesh.h"

namespace gyre::GYRE_BACKEND {

struct Spacing {
  /// The longest edge.
  double dx;
  /// Whether an edge across a sharp bend may be half as long as the others. The rim of a thin sheet then
  /// keeps its shape, which matters where a flow widens it again.
  bool sparesBends;
  Index maxTriangles;

  GYRE_HOST_FN double Shortest() const { return dx / 3; }
  GYRE_HOST_FN double ShortestAtBend() const { return sparesBends ? dx / 6 : dx / 3; }
};

/// Redistributes the points by the rules of Bo and Grove, with flips. No edge is then longer than dx, and one
/// is too short only where its collapse would tear or fold the surface. Gaps are left for Compact().
void Remesh(FrontMesh& front, const Spacing& spacing);

/// Readies a surface of long slivers or large fans, as CAD exports, for Remesh(), and leaves any other alone.
/// Bisection keeps a sliver's shape, so it would make (length / dx)^2 of each. Here the edges are halved once
/// at a time, and the slivers merged in between. There may be no gaps, and none are left.
void MergeSlivers(FrontMesh& front, const Spacing& spacing);

} // namespace gyre::GYRE_BACKEND
