#pragma once

#include "Toolkit/Laplacian/Conditions.h"

namespace gyre::GYRE_BACKEND {

/// The non-orthogonal correction (Jasak 1996): the flux that the two-point approximation misses where a face
/// is not normal to the line between its cells' centres. It is the face's correction vector times the mean of
/// their least-squares gradients. With it, fluxes are exact for a linear field.
class NonOrthogonalCorrection {
public:
  NonOrthogonalCorrection(const DiscreteLaplacian& laplacian, const ConditionsView& conditions);

  /// Adds `factor` times the sum of the corrections over each unknown's faces. `field` must have its ghosts.
  /// Collective.
  void Add(double factor, Span<const double> field, Span<const Vec<1>> boundaryValues, Span<double> out);

private:
  const DiscreteLaplacian& laplacian_;
  ConditionsView conditions_;
  Buffer<Mat3> inverseNormals_;
  Buffer<Vec3> gradients_;
};

} // namespace gyre::GYRE_BACKEND
