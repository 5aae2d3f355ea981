#pragma once

#include "Core/Math/Mat.h"

namespace gyre::GYRE_BACKEND {

/// Eigenvalues in descending order, with their unit eigenvectors as rows.
struct SymmetricEigen {
  Vec3 values;
  Mat3 vectors;
};

namespace detail {

/// The Jacobi rotation that zeroes a[P][Q].
template <int P, int Q>
GYRE_FN void Rotate(Mat3& a, Mat3& vectors) {
  constexpr int R = 3 - P - Q;
  if (a[P][Q] == 0) {
    return;
  }
  const double theta = (a[Q][Q] - a[P][P]) / (2 * a[P][Q]);
  const double tangent = std::copysign(1.0, theta) / (std::fabs(theta) + std::sqrt(theta * theta + 1));
  const double cosine = 1 / std::sqrt(tangent * tangent + 1);
  const double sine = tangent * cosine;
  a[P][P] -= tangent * a[P][Q];
  a[Q][Q] += tangent * a[P][Q];
  a[P][Q] = a[Q][P] = 0;
  const double rp = a[R][P];
  a[R][P] = a[P][R] = cosine * rp - sine * a[R][Q];
  a[R][Q] = a[Q][R] = sine * rp + cosine * a[R][Q];
  const Vec3 vp = vectors[P];
  vectors[P] = vp * cosine - vectors[Q] * sine;
  vectors[Q] = vp * sine + vectors[Q] * cosine;
}

template <int P, int Q>
GYRE_FN void Order(SymmetricEigen& eigen) {
  if (eigen.values[P] < eigen.values[Q]) {
    const SymmetricEigen before = eigen;
    eigen.values[P] = before.values[Q];
    eigen.values[Q] = before.values[P];
    eigen.vectors[P] = before.vectors[Q];
    eigen.vectors[Q] = before.vectors[P];
  }
}

} // namespace detail

/// By Jacobi's method: the closed form loses half its digits at a double eigenvalue, as on a vortex's axis.
GYRE_COLD_FN SymmetricEigen EigenOfSymmetric(Mat3 a) {
  constexpr int kMaxSweeps = 12;
  Mat3 vectors = Identity();
  const double negligible = 1e-18 * MaxAbs(a);
  for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
    if (std::fabs(a[0][1]) + std::fabs(a[0][2]) + std::fabs(a[1][2]) <= negligible) {
      break;
    }
    detail::Rotate<0, 1>(a, vectors);
    detail::Rotate<0, 2>(a, vectors);
    detail::Rotate<1, 2>(a, vectors);
  }
  SymmetricEigen eigen{{a[0][0], a[1][1], a[2][2]}, vectors};
  detail::Order<0, 1>(eigen);
  detail::Order<1, 2>(eigen);
  detail::Order<0, 1>(eigen);
  return eigen;
}

/// Inverts a symmetric matrix along its `rank` strongest directions, leaving out those at or below `floor`.
GYRE_FN Mat3 PseudoInverse(const Mat3& a, int rank, double floor) {
  const SymmetricEigen eigen = EigenOfSymmetric(a);
  Mat3 inverse{};
  GYRE_UNROLL
  for (int i = 0; i < 3; ++i) {
    // Written so that NaN gets through.
    if (i < rank && !(eigen.values[i] <= floor)) {
      inverse += Outer(eigen.vectors[i], eigen.vectors[i]) / eigen.values[i];
    }
  }
  return inverse;
}

/// Whether a symmetric positive semi-definite matrix is safely far from singular.
GYRE_FN bool IsWellConditioned(const Mat3& a) {
  const Mat3 unit = a / Trace(a);
  return Determinant(unit) > 1e-6;
}

} // namespace gyre::GYRE_BACKEND
