#pragma once

#include "Core/Math/Vec.h"
#include "Toolkit/Shapes/Text/Shapes.h"

namespace gyre::on_cpu {

/// A boundary edge of a patch: its triangles run along it more often in this direction than in the other.
struct OpenEdge {
  Index from;
  Index to;
  Index patch;
};

struct Caps {
  std::vector<TriangleIds> triangles;
  /// The patch that each triangle adjoins.
  std::vector<Index> patches;
  /// Patches whose boundaries meet, or were joined, form one shell, which is known by its first patch.
  std::vector<Index> shellOfPatch;
};

/// Hole filling by contraction. Merges the nearest boundary points until no boundary is left, and returns the
/// triangles that their edges sweep. So a crack is zipped, a small hole is closed where it is, and a flat one
/// stays flat.
Caps CapHoles(const std::vector<Vec3>& points, const std::vector<OpenEdge>& openEdges, Index patchCount);

} // namespace gyre::on_cpu
