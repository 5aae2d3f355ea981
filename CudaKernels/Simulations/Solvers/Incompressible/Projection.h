#pragma once

#include "Simulations/Solvers/Incompressible/Domain.h"

namespace gyre::GYRE_BACKEND {

class PoissonProblem;

/// Takes the divergence out of a staggered velocity, with the Poisson solver's multigrid.
class Projection {
public:
  Projection(const IncompressibleDomain& domain, double tolerance);

  /// Enclosure::NoSlipWeightAt() for both faces of each cell.
  FieldsView NoSlipWeights() { return noSlipWeights_.View(); }

  /// Subtracts the gradient of a potential, and returns the cycles that it took. The potential, with its
  /// first ghosts, is `guessScale` times a guess on entry.
  int Apply(FieldsView velocity, double* potential, double guessScale);

private:
  IncompressibleDomain domain_;
  double tolerance_;
  GridFields noSlipWeights_;
  std::shared_ptr<PoissonProblem> poisson_;
};

/// The root mean square over all cells.
double MeasureDivergence(const UniformGrid& grid, FieldsView velocity, Span<double> outflows = {});

} // namespace gyre::GYRE_BACKEND
