#pragma once

#include "Core/Math/Vec.h"
#include "Toolkit/Shapes/Text/Shapes.h"

namespace gyre::on_cpu {

/// An edge that a patch's triangles run along more often this way than the other.
struct OpenEdge {
  Index from;
  Index to;
  Index patch;
};

struct Caps {
  std::vector<TriangleIds> triangles;
  /// The patch that each adjoins.
  std::vector<Index> patches;
  /// Patches whose rims meet, or were joined, are one shell. It is named by its first patch.
  std::vector<Index> shellOfPatch;
};

/// Draws the nearest rim points together until no rim is left, and returns the triangles that their edges
/// sweep. So a crack is zipped, a small hole is closed where it is, and a flat one stays flat.
Caps CapHoles(const std::vector<Vec3>& points, const std::vector<OpenEdge>& openEdges, Index patchCount);

} // namespace gyre::on_cpu
