#pragma once

#include "Core/Exec/Backend.h"
#include "Simulations/Solvers/Simulation.h"

namespace gyre::GYRE_BACKEND {

/// Implements Copy() by the solver's copy constructor.
template <class Solver>
class Copyable : public Simulation {
public:
  std::unique_ptr<Simulation> Copy() const override {
    return std::make_unique<Solver>(static_cast<const Solver&>(*this));
  }
};

std::unique_ptr<Simulation> StartSolver(const AdvectionProblem& problem);
std::unique_ptr<Simulation> StartSolver(const VlasovProblem& problem);
std::unique_ptr<Simulation> StartSolver(const BurgersProblem& problem);
std::unique_ptr<Simulation> StartSolver(const IncompressibleProblem& problem);
std::unique_ptr<Simulation> StartSolver(const EulerProblem& problem);
std::unique_ptr<Simulation> StartSolver(const TwoGasProblem& problem);
std::unique_ptr<Simulation> StartSolver(const PhaseProblem& problem);

} // namespace gyre::GYRE_BACKEND
