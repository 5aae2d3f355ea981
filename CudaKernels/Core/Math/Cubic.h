#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// c[0] + c[1] x + c[2] x^2 + c[3] x^3. Any coefficient may be zero.
struct Cubic {
  double c[4];

  GYRE_FN double operator()(double x) const { return c[0] + x * (c[1] + x * (c[2] + x * c[3])); }
  GYRE_FN double Slope(double x) const { return c[1] + x * (2 * c[2] + x * 3 * c[3]); }

  /// Calls visit(x) wherever the sign changes between -1 and 1.
  template <class Visit>
  GYRE_FN void ForEachRootInUnitRange(const Visit& visit) const {
    // The turning points cut the range into stretches with one root at most.
    double ends[3] = {-1, -1, 1};
    if (const double discriminant = c[2] * c[2] - 3 * c[1] * c[3]; discriminant > 0) {
      const double q = -(c[2] + std::copysign(std::sqrt(discriminant), c[2]));
      const double smallRoot = Max(-1.0, Min(1.0, c[1] / q));
      const double largeRoot = c[3] == 0 ? 1 : Max(-1.0, Min(1.0, q / (3 * c[3])));
      ends[0] = Min(smallRoot, largeRoot);
      ends[1] = Max(smallRoot, largeRoot);
    }
    double low = -1;
    for (const double high : ends) {
      if (((*this)(low) < 0) != ((*this)(high) < 0)) {
        visit(RootBetween(low, high));
      }
      low = high;
    }
  }

private:
  /// Newton-Raphson, with bisection wherever a step would leave the bracket.
  GYRE_FN double RootBetween(double low, double high) const {
    const bool rises = (*this)(low) < 0;
    double x = (low + high) / 2;
    for (int iteration = 0; iteration < 80; ++iteration) {
      const double value = (*this)(x);
      ((value < 0) == rises ? low : high) = x;
      const double next = x - value / Slope(x);
      if (std::fabs(next - x) <= 1e-15 * std::fabs(x) + 1e-30) {
        return next;
      }
      x = next > low && next < high ? next : (low + high) / 2;
      if (x == low || x == high) {
        break;
      }
    }
    return x;
  }
};

} // namespace gyre::GYRE_BACKEND
