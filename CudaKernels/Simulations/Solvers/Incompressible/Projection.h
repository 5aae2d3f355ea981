#pragma once

#include "Simulations/Solvers/Incompressible/Enclosure.h"

namespace gyre::GYRE_BACKEND {

class PoissonProblem;

/// Takes the divergence out of a staggered velocity, with the Poisson solver's multigrid.
class Projection {
public:
  Projection(const Enclosure& enclosure, double tolerance);

  /// Enclosure::GripAt() for both faces of each cell.
  FieldsView Grips() { return grips_.View(); }

  /// Subtracts the gradient of a potential, and returns the cycles that it took. The potential, with its
  /// first ghosts, is `trust` times a guess on entry.
  int Apply(FieldsView velocity, double* potential, double trust);

private:
  Enclosure enclosure_;
  double tolerance_;
  GridFields grips_;
  std::shared_ptr<PoissonProblem> poisson_;
};

/// The root mean square over all cells.
double MeasureDivergence(const UniformGrid& grid, FieldsView velocity, Span<double> outflows = {});

} // namespace gyre::GYRE_BACKEND
