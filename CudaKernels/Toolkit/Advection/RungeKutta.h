#pragma once

#include "Core/Exec/Backend.h"
#include "Toolkit/Advection/Flow.h"

namespace gyre::GYRE_BACKEND {

constexpr int kMaxStages = 6;

/// The Butcher tableau of an explicit Runge-Kutta method.
struct Tableau {
  int stages;
  bool isAdaptive;
  /// Row s weighs the slopes before stage s + 1. The last row makes the step.
  double rows[kMaxStages][kMaxStages];
  /// The weights of the error estimate: the last row minus that of the embedded method.
  double error[kMaxStages];
};

/// The midpoint rule, the classical fourth-order method, and the embedded 4(5) pair of Cash and Karp (1990).
inline Tableau TableauOf(Integrator integrator) {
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

} // namespace gyre::GYRE_BACKEND
