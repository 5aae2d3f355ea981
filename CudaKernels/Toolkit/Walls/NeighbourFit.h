#pragma once

#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Walls/FaceValues.h"

namespace gyre::GYRE_BACKEND {

/// The least-squares gradient from a cell's face neighbours and wall values, weighted by one over distance
/// squared. It is zero in a direction that has no sample.
template <int N>
GYRE_COLD_FN Mat<N> FitToFaceNeighbours(const SparseSamples<N>& samples, Index c) {
  // Of the squared cosines between a direction and the ways to the samples. Less would amplify noise.
  constexpr double kMinSampled = 0.005;
  const Sample<N> own = samples.OfCell(c);
  Mat3 covariance{};
  Mat<N> crossCovariance{};
  ForEachFace(samples.mesh.CellAt(c), [&](int f, const Face& face) {
    const SampleBehind<N> behind = samples.BehindFace(c, f, face);
    const Vec3 offset = behind.sample.position - own.position;
    if (behind.kind != Behind::Nothing && SquaredNorm(offset) > 0) {
      covariance += Outer(offset, offset / SquaredNorm(offset));
      crossCovariance += Outer(behind.sample.value - own.value, offset / SquaredNorm(offset));
    }
  });
  return crossCovariance * (Determinant(covariance) > kMinSampled * Trace(Cofactors(covariance)) &&
                                    Determinant(covariance) > 1e-6
                                ? Inverse(covariance)
                                : PseudoInverse(covariance, 3, kMinSampled));
}

} // namespace gyre::GYRE_BACKEND
