#pragma once

#include "Toolkit/Laplacian/Conditions.h"
#include "Toolkit/Laplacian/SolveOptions.h"
#include "Toolkit/Linear/Iteration.h"

namespace gyre::GYRE_BACKEND {

/// SOR or Jacobi's method, to compare multigrid with. `isSingular` says that some region floats. Collective.
std::vector<double> SolveByRelaxation(const DiscreteLaplacian& laplacian, const ConditionsView& conditions,
                                      bool isSingular, PoissonSolver solver, const LinearSystem& system,
                                      Span<double> x);

} // namespace gyre::GYRE_BACKEND
