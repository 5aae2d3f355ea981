#pragma once

#include "Toolkit/Laplacian/Fields/Inputs.h"

namespace gyre::GYRE_BACKEND {

/// A vector at each node and ghost, and on those boundary faces where a patch gives one.
struct NodeVectors {
  Buffer<Vec3> atNodes;
  /// Each face's kind is Dirichlet or Unknown. This buffer and the next may be empty.
  Buffer<ConditionKind> boundaryKinds;
  Buffer<Vec3> onBoundary;

  BoundaryData<3> Boundary() const { return {boundaryKinds.Read(), onBoundary.Read()}; }
};

/// Collective.
NodeVectors ReadVectors(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const DeviceField& field);

struct Potential {
  /// Ghosts included.
  Buffer<double> values;
  /// Empty unless `wantsGradients` is set.
  Buffer<Vec3> gradients;
  SolveReport report;
};

/// The potential whose gradient is nearest to the vectors in the least-squares sense: it solves a Poisson
/// equation with their divergence as source. On the boundary it is zero if `isDirichlet`, and otherwise has
/// their outward component as Neumann data. Collective.
Potential FindPotential(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const NodeVectors& vectors,
                        bool isDirichlet, const SolveOptions& options, bool wantsGradients = false);

} // namespace gyre::GYRE_BACKEND
