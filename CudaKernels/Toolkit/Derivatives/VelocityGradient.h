#pragma once

#include "Core/Math/SymmetricEigen.h"

/// Quantities derived from a velocity gradient J. J[i][j] is du_i/dx_j.
namespace gyre::GYRE_BACKEND {

GYRE_FN Vec3 Vorticity(const Mat3& j) {
  return {j[2][1] - j[1][2], j[0][2] - j[2][0], j[1][0] - j[0][1]};
}

/// The Q-criterion (Hunt, Wray and Moin 1988): half of |W|^2 - |S|^2.
GYRE_FN double QCriterion(const Mat3& j) {
  return -0.5 * Trace(j * j);
}

/// Lambda-2 (Jeong and Hussain 1995): the middle eigenvalue of S S + W W, for the symmetric and antisymmetric
/// parts S and W of J.
GYRE_FN double Lambda2(const Mat3& j) {
  const Mat3 square = j * j;
  return EigenOfSymmetric((square + Transposed(square)) * 0.5).values[1];
}

struct Swirl {
  /// The swirling strength (Zhou, Adrian, Balachandar and Kendall 1999): the imaginary part of J's complex
  /// eigenvalues, or 0 where all three are real.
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

/// The vector or its negative, whichever does not oppose the vorticity.
GYRE_FN Vec3 SignedByVorticity(const Mat3& j, const Vec3& vector) {
  return Dot(vector, Vorticity(j)) < 0 ? vector * -1.0 : vector;
}

/// The real eigenvector of J.
GYRE_FN Vec3 SwirlAxis(const Mat3& j, const Swirl& swirl) {
  return SignedByVorticity(j, Eigenvector(j, swirl.realEigenvalue));
}

/// The real eigenvector of J transposed, which is normal to the plane of the complex eigenvectors.
GYRE_FN Vec3 SwirlPlaneNormal(const Mat3& j, const Swirl& swirl) {
  return SignedByVorticity(j, Eigenvector(Transposed(j), swirl.realEigenvalue));
}

/// Liutex (Wang, Gao, Liu and Liu 2019): the vorticity of the rigid rotation about the axis of swirl.
GYRE_FN Vec3 Liutex(const Mat3& j, const Swirl& swirl) {
  if (swirl.strength == 0) {
    return {};
  }
  const Vec3 axis = SwirlAxis(j, swirl);
  const double along = Dot(Vorticity(j), axis);
  const double square = 4 * swirl.strength * swirl.strength;
  // The paper's difference, as a quotient that keeps its digits in strong shear.
  return axis * (square / (along + std::sqrt(Max(0.0, along * along - square))));
}

/// Omega (Liu, Wang, Yang and Duan 2016): the share of rotation in J. `topQ`, the flow's greatest Q, sets the
/// floor that keeps noise in still fluid from passing for a vortex (Dong, Wang, Chen, Dong, Zhang and Liu
/// 2018).
GYRE_FN double Omega(const Mat3& j, double topQ) {
  const double whole = SquaredNorm(j[0]) + SquaredNorm(j[1]) + SquaredNorm(j[2]) + 0.002 * topQ;
  return whole == 0 ? 0 : 0.5 * SquaredNorm(Vorticity(j)) / whole;
}

} // namespace gyre::GYRE_BACKEND
