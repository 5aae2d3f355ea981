#pragma once

#include "Core/Math/Vec.h"
#include "Toolkit/Advection/Flow.h"

namespace gyre::GYRE_BACKEND {

constexpr int kMaxStages = 6;

/// The Butcher tableau of an explicit Runge-Kutta method.
template <class Real>
struct Tableau {
  int stages;
  bool isAdaptive;
  /// Row s weighs the slopes before stage s + 1. The last row makes the step.
  Real rows[kMaxStages][kMaxStages];
  /// The weights of the error estimate: the last row minus that of the embedded method.
  Real error[kMaxStages];
};

/// The midpoint rule, the classical fourth-order method, and the embedded 4(5) pair of Cash and Karp (1990).
template <class Real>
Tableau<Real> TableauOf(Integrator integrator) {
  if (integrator == Integrator::RungeKutta2) {
    return {2, false, {{0.5}, {0, 1}}, {}};
  }
  if (integrator == Integrator::RungeKutta4) {
    return {4, false, {{0.5}, {0, 0.5}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}}, {}};
  }
  return {6,
          true,
          {{1.0 / 5},
           {3.0 / 40, 9.0 / 40},
           {3.0 / 10, -9.0 / 10, 6.0 / 5},
           {-11.0 / 54, 5.0 / 2, -70.0 / 27, 35.0 / 27},
           {1631.0 / 55296, 175.0 / 512, 575.0 / 13824, 44275.0 / 110592, 253.0 / 4096},
           {37.0 / 378, 0, 250.0 / 621, 125.0 / 594, 0, 512.0 / 1771}},
          {37.0 / 378 - 2825.0 / 27648, 0, 250.0 / 621 - 18575.0 / 48384, 125.0 / 594 - 13525.0 / 55296,
           -277.0 / 14336, 512.0 / 1771 - 1.0 / 4}};
}

/// Step-size control: the step to ask for after one whose error estimate was `excess` times the tolerance.
template <class Real>
GYRE_FN double NextStep(const StepOptions& steps, double last, Real excess) {
  // Only the error's exponent counts. Its digits would feed round-off back into the steps, where it would
  // grow until ranks and devices disagreed.
  const Real rounded = std::ldexp(Real{1}, std::ilogb(Min<Real>(1e3, Max<Real>(1e-3, excess))));
  const Real factor = Real{0.8} / std::sqrt(std::sqrt(rounded));
  return Min(steps.maximum, Max(steps.minimum, last * factor));
}

/// The change over a step of length 1 that a row of a tableau gives.
template <class Real>
GYRE_FN Vec<4, Real> CombineSlopes(const Vec<4, Real>* slopes, int count, const Real* weights) {
  Vec<4, Real> sum = slopes[0] * weights[0];
  for (int s = 1; s < count; ++s) {
    if (weights[s] != 0) {
      sum += slopes[s] * weights[s];
    }
  }
  return sum;
}

/// The step, or all that is left. Rounding must not leave a sliver for one more.
GYRE_FN double StepWithin(double step, double left) {
  return left <= step * (1 + 1e-9) ? left : step;
}

} // namespace gyre::GYRE_BACKEND
