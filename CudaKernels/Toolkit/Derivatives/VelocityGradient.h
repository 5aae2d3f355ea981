#pragma once

#include "Core/Math/SymmetricEigen.h"

/// What a velocity gradient J says about the flow. J[i][j] is du_i/dx_j.
namespace gyre::GYRE_BACKEND {

GYRE_FN Vec3 Vorticity(const Mat3& j) {
  return {j[2][1] - j[1][2], j[0][2] - j[2][0], j[1][0] - j[0][1]};
}

GYRE_FN double QCriterion(const Mat3& j) {
  return -0.5 * Trace(j * j);
}

/// The middle eigenvalue of S S + W W, for the symmetric and antisymmetric parts of J.
GYRE_FN double Lambda2(const Mat3& j) {
  const Mat3 square = j * j;
  return EigenOfSymmetric((square + Transposed(square)) * 0.5).values[1];
}

struct Swirl {
  /// The imaginary part of J's complex eigenvalues; 0 where all three are real.
  double strength;
  /// The remaining eigenvalue, where there is swirl.
  double realEigenvalue;
};

/// By Cardano's formula on the traceless part of J, scaled to order one.
GYRE_FN Swirl SwirlOf(const Mat3& j) {
  const double mean = Trace(j) / 3;
  const Mat3 traceless = j - Identity() * mean;
  const double scale = MaxAbs(traceless);
  if (scale == 0) {
    return {0, mean};
  }
  const Mat3 a = traceless / scale;
  const double q = QCriterion(a) / 3;
  const double r = Determinant(a) / 2;
  const double discriminant = q * q * q + r * r;
  // Pure shear and axisymmetric strain lie on the border, and round-off must not make them swirl.
  if (discriminant <= 1e-14 * r * r + 1e-26) {
    return {0, mean};
  }
  const double first = std::cbrt(r + std::copysign(std::sqrt(discriminant), r));
  const double second = -q / first;
  return {scale * std::fabs(first - second) * std::sqrt(3.0) / 2, mean + scale * (first + second)};
}

/// Of three real eigenvalues, the one farthest from the other two. Those become the complex pair where swirl
/// begins, so this continues Swirl::realEigenvalue.
GYRE_FN double LoneEigenvalue(const Mat3& j) {
  const double mean = Trace(j) / 3;
  const Mat3 traceless = j - Identity() * mean;
  const double scale = MaxAbs(traceless);
  const Mat3 a = traceless / scale;
  const double radius = std::sqrt(Max(0.0, -QCriterion(a) / 3));
  if (scale == 0 || radius == 0) {
    return mean;
  }
  const double cosine = Determinant(a) / (2 * radius * radius * radius);
  return mean +
         scale * std::copysign(2 * radius * std::cos(std::acos(Min(1.0, std::fabs(cosine))) / 3), cosine);
}

/// The unit eigenvector, of either sign, of a simple eigenvalue.
GYRE_FN Vec3 Eigenvector(const Mat3& j, double eigenvalue) {
  const Mat3 singular = j - Identity() * eigenvalue;
  const Mat3 candidates = Cofactors(singular / MaxAbs(singular));
  Vec3 longest = candidates[0];
  longest = SquaredNorm(candidates[1]) > SquaredNorm(longest) ? candidates[1] : longest;
  longest = SquaredNorm(candidates[2]) > SquaredNorm(longest) ? candidates[2] : longest;
  return Normalized(longest);
}

/// The real eigenvector of J transposed, signed so that it does not oppose the vorticity.
GYRE_FN Vec3 SwirlPlaneNormal(const Mat3& j, const Swirl& swirl) {
  const Vec3 normal = Eigenvector(Transposed(j), swirl.realEigenvalue);
  return Dot(normal, Vorticity(j)) < 0 ? normal * -1.0 : normal;
}

} // namespace gyre::GYRE_BACKEND
