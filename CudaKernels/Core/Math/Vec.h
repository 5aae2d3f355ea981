#pragma once

#include "Core/Exec/Backend.h"

#include <cmath>
#include <type_traits>

namespace gyre::GYRE_BACKEND {

template <class T, int N>
struct Tuple;

/// What a tuple is scaled by: a double, or the floats or Lanes that it is made of.
template <class T>
struct FactorType {
  using Type = double;
};
template <>
struct FactorType<float> {
  using Type = float;
};
template <class T, int N>
struct FactorType<Tuple<T, N>> : FactorType<T> {};

/// N values of T with elementwise arithmetic. `Vec<3>{}` is zero; a plain `Vec<3> v;` is uninitialised.
template <class T, int N>
struct Tuple {
  using Factor = typename FactorType<T>::Type;

  T items[N];

  GYRE_HOST_FN T& operator[](int i) { return items[i]; }
  GYRE_HOST_FN const T& operator[](int i) const { return items[i]; }

  GYRE_HOST_FN Tuple& operator+=(const Tuple& other) {
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      items[i] += other[i];
    }
    return *this;
  }

  GYRE_HOST_FN Tuple& operator-=(const Tuple& other) {
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      items[i] -= other[i];
    }
    return *this;
  }

  GYRE_HOST_FN Tuple& operator*=(Factor factor) {
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      items[i] *= factor;
    }
    return *this;
  }

  friend GYRE_HOST_FN Tuple operator+(Tuple a, const Tuple& b) { return a += b; }
  friend GYRE_HOST_FN Tuple operator-(Tuple a, const Tuple& b) { return a -= b; }
  friend GYRE_HOST_FN Tuple operator*(Tuple a, Factor factor) { return a *= factor; }
  friend GYRE_HOST_FN Tuple operator/(Tuple a, Factor divisor) { return a *= 1 / divisor; }
};

template <int N, class Real = double>
using Vec = Tuple<Real, N>;
using Vec3 = Vec<3>;
using Vec3f = Vec<3, float>;

/// The same numbers in another precision.
template <class To>
GYRE_HOST_FN To Converted(double number) {
  return static_cast<To>(number);
}

template <class To>
GYRE_HOST_FN To Converted(float number) {
  return static_cast<To>(number);
}

template <class To, class T, int N>
GYRE_HOST_FN auto Converted(const Tuple<T, N>& tuple) {
  Tuple<decltype(Converted<To>(tuple[0])), N> converted;
  GYRE_UNROLL
  for (int i = 0; i < N; ++i) {
    converted[i] = Converted<To>(tuple[i]);
  }
  return converted;
}

template <class Real = double>
GYRE_HOST_FN Real Dot(const Vec<3, Real>& a, const Vec<3, Real>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class Real = double>
GYRE_HOST_FN Vec<3, Real> Cross(const Vec<3, Real>& a, const Vec<3, Real>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

template <class Real = double>
GYRE_HOST_FN Real SquaredNorm(const Vec<3, Real>& a) {
  return Dot(a, a);
}

GYRE_HOST_FN double Norm(const Vec3& a) {
  return std::sqrt(Dot(a, a));
}

template <class Real, class = std::enable_if_t<std::is_same_v<Real, float>>>
GYRE_HOST_FN float Norm(const Vec<3, Real>& a) {
  return std::sqrt(Dot(a, a));
}

/// The same for a scalar field, whose values have one component.
GYRE_HOST_FN double Dot(const Vec<1>& a, const Vec<1>& b) {
  return a[0] * b[0];
}

GYRE_HOST_FN double SquaredNorm(const Vec<1>& a) {
  return a[0] * a[0];
}

GYRE_HOST_FN double Norm(const Vec<1>& a) {
  return std::fabs(a[0]);
}

/// The unit vector, or zero for a zero vector.
template <class Real = double>
GYRE_HOST_FN Vec<3, Real> Normalized(const Vec<3, Real>& a) {
  const Real length = Norm(a);
  return length == 0 ? a : a / length;
}

GYRE_HOST_FN double Abs(double a) {
  return std::fabs(a);
}

GYRE_HOST_FN float Abs(float a) {
  return std::fabs(a);
}

GYRE_HOST_FN double CopySign(double size, double sign) {
  return std::copysign(size, sign);
}

template <class Real = double>
GYRE_HOST_FN Vec<3, Real> Abs(const Vec<3, Real>& a) {
  return {Abs(a[0]), Abs(a[1]), Abs(a[2])};
}

// Unlike fmin and fmax these are one instruction. They keep `a` when `b` is NaN.
template <class T>
GYRE_HOST_FN T Min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
GYRE_HOST_FN T Max(T a, T b) {
  return b > a ? b : a;
}

/// std::swap is not callable in kernels before C++20.
template <class T>
GYRE_HOST_FN void Swap(T& a, T& b) {
  const T kept = a;
  a = b;
  b = kept;
}

template <class Real = double>
GYRE_HOST_FN Real MaxAbs(const Vec<3, Real>& a) {
  return Max(Max(Abs(a[0]), Abs(a[1])), Abs(a[2]));
}

/// Some unit vector at right angles to `a`, or zero for a zero vector.
GYRE_HOST_FN Vec3 Perpendicular(const Vec3& a) {
  return Normalized(Cross(a, Abs(a[0]) < MaxAbs(a) ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
}

template <class Real = double>
GYRE_HOST_FN bool IsFinite(const Vec<3, Real>& a) {
  return std::isfinite(a[0] + a[1] + a[2]);
}

constexpr double kPi = 3.14159265358979323846;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

} // namespace gyre::GYRE_BACKEND
