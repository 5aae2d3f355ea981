#pragma once

#include "Toolkit/Fronts/FrontMesh.h"
#include "Toolkit/Fronts/Remesh/Remesh.h"

/// Changes of a front's topology, by locally grid-based reconstruction (Du et al. 2006; Bo, Liu, Glimm and Li
/// 2011). Open components are left alone, as they have no inside.
namespace gyre::GYRE_BACKEND {

struct TangleRules {
  /// Shifts the grid.
  std::uint64_t seed;
  /// Whether a sharp fold counts as a tangle. It does where the front moves along its normal, which is
  /// undefined at a fold.
  bool mendsFolds;
  /// The attribute that is not zero at points that have stopped at the flow's boundary, or kNone. Sheets that
  /// lie on each other there have not passed through each other.
  Index stoppedColumn;
  /// Whether only overlapping components are merged, and necks and tiny components are left alone.
  bool onlyMerges;
};

/// Rebuilds a freshly remeshed front where it intersects itself, or has a neck too thin for its edges, and
/// removes the components that are smaller than an edge. Compact() must follow.
void Untangle(FrontMesh& front, const Spacing& spacing, const TangleRules& rules);

/// Reverses each component that lies wholly inside an odd number of others. All must face outward before.
void OrientCavities(const TriangleMeshView& mesh, double dx);

} // namespace gyre::GYRE_BACKEND
