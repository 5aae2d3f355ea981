#pragma once

#include "Core/Exec/Backend.h"

#include <cmath>
#include <functional>

/// The vector types beneath Lanes: the compiler's own, or else plain arrays with the same operations.
namespace gyre::on_cpu {

#ifdef GYRE_GNU_EXTENSIONS

using FourDoubles = double __attribute__((vector_size(4 * sizeof(double))));
using FourFlags = decltype(FourDoubles() < FourDoubles());
using TwoDoubles = double __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

GYRE_HOST_FN FourDoubles CopySigns(const FourDoubles& size, const FourDoubles& sign) {
  const auto signBit = FourFlags(FourDoubles{-0.0, -0.0, -0.0, -0.0});
  return FourDoubles((FourFlags(size) & ~signBit) | (FourFlags(sign) & signBit));
}

GYRE_HOST_FN FourDoubles Larger(const FourDoubles& a, const FourDoubles& b) {
  return b > a ? b : a;
}

#else

template <class T, int N>
struct Elements {
  T items[N];

  T operator[](int i) const { return items[i]; }

  template <class Operation>
  auto With(const Elements& other, const Operation& operation) const {
    Elements<decltype(operation(T(), T())), N> result;
    for (int i = 0; i < N; ++i) {
      result.items[i] = operation(items[i], other.items[i]);
    }
    return result;
  }

  Elements operator+(const Elements& other) const { return With(other, std::plus<T>()); }
  Elements operator-(const Elements& other) const { return With(other, std::minus<T>()); }
  Elements operator*(const Elements& other) const { return With(other, std::multiplies<T>()); }
  Elements operator/(const Elements& other) const { return With(other, std::divides<T>()); }
  Elements operator&(const Elements& other) const { return With(other, std::logical_and<T>()); }
  Elements<bool, N> operator<(const Elements& other) const { return With(other, std::less<T>()); }
  Elements& operator+=(const Elements& other) { return *this = *this + other; }
};

using FourDoubles = Elements<double, 4>;
using FourFlags = Elements<bool, 4>;
using TwoDoubles = Elements<double, 2>;

inline FourDoubles CopySigns(const FourDoubles& size, const FourDoubles& sign) {
  return size.With(sign, [](double a, double b) { return std::copysign(a, b); });
}

inline FourDoubles Larger(const FourDoubles& a, const FourDoubles& b) {
  return a.With(b, [](double first, double second) { return second > first ? second : first; });
}

#endif

} // namespace gyre::on_cpu
