#pragma once

#include "Toolkit/Laplacian/Fields/Inputs.h"

namespace gyre::GYRE_BACKEND {

/// A vector at each node and ghost, and on those rim faces where a boundary block gives one.
struct NodeVectors {
  Buffer<Vec3> atNodes;
  /// RimKind::Value or RimKind::Nothing. Both may be empty.
  Buffer<RimKind> boundaryKinds;
  Buffer<Vec3> onBoundary;

  RimData<3> Rim() const { return {boundaryKinds.Read(), onBoundary.Read()}; }
};

/// Collective.
NodeVectors ReadVectors(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const DeviceField& field);

struct Potential {
  /// Ghosts included.
  Buffer<double> values;
  /// Where they were asked for.
  Buffer<Vec3> gradients;
  SolveReport report;
};

/// The field whose gradient is nearest to the vectors: their divergence is its source. On the rim it is zero
/// if `isDirichlet`, and otherwise its slope is their outward component. Collective.
Potential FindPotential(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const NodeVectors& vectors,
                        bool isDirichlet, const SolveOptions& options, bool wantsGradients = false);

} // namespace gyre::GYRE_BACKEND
