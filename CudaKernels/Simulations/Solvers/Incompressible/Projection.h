#pragma once

#include "Simulations/Solvers/Incompressible/Domain.h"

namespace gyre::GYRE_BACKEND {

class PoissonProblem;

/// Projects a staggered velocity onto the divergence-free fields (Chorin 1968), with the Poisson solver's
/// multigrid.
class Projection {
public:
  Projection(const IncompressibleDomain& domain, double tolerance);

  /// IncompressibleDomain::NoSlipWeightAt() for both faces of each cell.
  FieldsView NoSlipWeights() { return noSlipWeights_.View(); }

  /// Subtracts the gradient of a potential, and returns the number of multigrid cycles. `potential` includes
  /// its first ghosts. On entry, `guessScale` times it is the initial guess.
  int Apply(FieldsView velocity, double* potential, double guessScale);

private:
  IncompressibleDomain domain_;
  double tolerance_;
  GridFields noSlipWeights_;
  std::shared_ptr<PoissonProblem> poisson_;
};

/// The divergence's root mean square over all cells. The same pass writes each cell's net outflow, if
/// `outflows` is not empty.
double MeasureDivergence(const UniformGrid& grid, FieldsView velocity, Span<double> outflows = {});

} // namespace gyre::GYRE_BACKEND
