#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// N rows of three. As a gradient, row i is the gradient of component i.
template <int N, class Real = double>
using Mat = Tuple<Vec<3, Real>, N>;
using Mat3 = Mat<3>;
using Mat3f = Mat<3, float>;

GYRE_HOST_FN Mat3 Identity() {
  return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

template <int N, class Real>
GYRE_HOST_FN Mat<N, Real> Outer(const Vec<N, Real>& column, const Vec<3, Real>& row) {
  Mat<N, Real> product;
  GYRE_UNROLL
  for (int i = 0; i < N; ++i) {
    product[i] = row * column[i];
  }
  return product;
}

template <int N>
GYRE_HOST_FN Vec<N> operator*(const Mat<N>& a, const Vec3& x) {
  Vec<N> product;
  GYRE_UNROLL
  for (int i = 0; i < N; ++i) {
    product[i] = Dot(a[i], x);
  }
  return product;
}

GYRE_HOST_FN Vec3f operator*(const Mat3f& a, const Vec3f& x) {
  return {Dot(a[0], x), Dot(a[1], x), Dot(a[2], x)};
}

template <int N, class Real>
GYRE_HOST_FN Mat<N, Real> operator*(const Mat<N, Real>& a, const Mat<3, Real>& b) {
  Mat<N, Real> product;
  GYRE_UNROLL
  for (int i = 0; i < N; ++i) {
    product[i] = b[0] * a[i][0] + b[1] * a[i][1] + b[2] * a[i][2];
  }
  return product;
}

template <class Real = double>
GYRE_HOST_FN Mat<3, Real> Transposed(const Mat<3, Real>& a) {
  return {{{a[0][0], a[1][0], a[2][0]}, {a[0][1], a[1][1], a[2][1]}, {a[0][2], a[1][2], a[2][2]}}};
}

template <class Real = double>
GYRE_HOST_FN Real Trace(const Mat<3, Real>& a) {
  return a[0][0] + a[1][1] + a[2][2];
}

template <class Real = double>
GYRE_HOST_FN Real Determinant(const Mat<3, Real>& a) {
  return Dot(a[0], Cross(a[1], a[2]));
}

template <class Real = double>
GYRE_HOST_FN Mat<3, Real> Cofactors(const Mat<3, Real>& a) {
  return {{Cross(a[1], a[2]), Cross(a[2], a[0]), Cross(a[0], a[1])}};
}

template <class Real = double>
GYRE_HOST_FN Mat<3, Real> Inverse(const Mat<3, Real>& a) {
  return Transposed(Cofactors(a)) / Determinant(a);
}

/// The Frobenius norm.
template <class Real = double>
GYRE_HOST_FN Real Norm(const Mat<3, Real>& a) {
  return std::sqrt(SquaredNorm(a[0]) + SquaredNorm(a[1]) + SquaredNorm(a[2]));
}

template <class Real = double>
GYRE_HOST_FN Real MaxAbs(const Mat<3, Real>& a) {
  return Max(Max(MaxAbs(a[0]), MaxAbs(a[1])), MaxAbs(a[2]));
}

} // namespace gyre::GYRE_BACKEND
