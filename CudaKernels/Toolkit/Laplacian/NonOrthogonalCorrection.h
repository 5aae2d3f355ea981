#pragma once

#include "Toolkit/Laplacian/Conditions.h"

namespace gyre::GYRE_BACKEND {

/// The flux that the conductances miss where a face is not normal to the line between its cells' centres: the
/// face's skew times the mean of their gradients. With it, fluxes are exact for a linear field.
class NonOrthogonalCorrection {
public:
  NonOrthogonalCorrection(const DiscreteLaplacian& laplacian, const ConditionsView& conditions);

  /// Adds `factor` times what flows into each unknown. `field` must have its ghosts. Collective.
  void Add(double factor, Span<const double> field, Span<const Vec<1>> boundaryValues, Span<double> out);

private:
  const DiscreteLaplacian& laplacian_;
  ConditionsView conditions_;
  Buffer<Mat3> inverseNormals_;
  Buffer<Vec3> gradients_;
};

} // namespace gyre::GYRE_BACKEND
