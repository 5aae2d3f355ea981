#pragma once

#include "Linear/Iteration.h"
#include "Poisson/Conditions.h"
#include "Poisson/Poisson.h"

namespace gyre::GYRE_BACKEND {

/// SOR or Jacobi's method, to compare multigrid with. `isSingular` says that some region floats. Collective.
std::vector<double> SolveByRelaxation(const Network& network, const ConditionsView& conditions,
                                      bool isSingular, PoissonSolver solver, const LinearSystem& system,
                                      Span<double> x);

} // namespace gyre::GYRE_BACKEND
