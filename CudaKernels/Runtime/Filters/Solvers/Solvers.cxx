#include "Runtime/Filters/Solvers/Solver.h"

namespace gyre {
namespace {

/// The solvers differ only in the scenario that their properties give.
template <class Properties, int Outputs = 2>
class SolverOf : public Described<Solver, Properties> {
  Scenario Describe() const override { return ScenarioFrom(this->properties); }
  int OutputCount() const override { return Outputs; }
};

} // namespace

std::unique_ptr<Filter> NewAdvection() {
  return std::make_unique<SolverOf<AdvectionProperties>>();
}

std::unique_ptr<Filter> NewBurgers() {
  return std::make_unique<SolverOf<BurgersProperties>>();
}

std::unique_ptr<Filter> NewCompressibleFlow() {
  return std::make_unique<SolverOf<CompressibleFlowProperties, 3>>();
}

std::unique_ptr<Filter> NewIncompressibleFlow() {
  return std::make_unique<SolverOf<IncompressibleFlowProperties>>();
}

std::unique_ptr<Filter> NewPhaseSeparation() {
  return std::make_unique<SolverOf<PhaseSeparationProperties>>();
}

std::unique_ptr<Filter> NewVlasovPoisson() {
  return std::make_unique<SolverOf<VlasovPoissonProperties>>();
}

} // namespace gyre
