#pragma once

#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Remesh/Remesh.h"

/// All of this leaves open pieces alone, as they have no inside.
namespace gyre::GYRE_BACKEND {

struct TangleRules {
  /// Shifts the grid.
  std::uint64_t seed;
  /// Whether a sharp fold is a tangle. It is where the front moves along its normal, which a fold lacks.
  bool mendsFolds;
  /// A column of the riders that is not zero at points that have stopped at a boundary, or kNone. Sheets that
  /// lie on each other there have not passed through each other.
  Index stoppedColumn;
  /// Whether it only joins pieces that overlap, and leaves necks and specks.
  bool onlyMerges;
};

/// Rebuilds a freshly remeshed front where it has passed through itself, or has a neck too thin for its
/// edges, and removes the pieces that are smaller than an edge. Gaps are left for Compact().
void Untangle(FrontMesh& front, const Spacing& spacing, const TangleRules& rules);

/// Turns over each piece that lies wholly inside an odd number of others. All must face outward.
void HollowCavities(const TriangleMeshView& mesh, double dx);

} // namespace gyre::GYRE_BACKEND
