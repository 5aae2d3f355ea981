#include "Simulations/Solvers/Solvers.h"

template <>
std::unique_ptr<gyre::Simulation>
gyre::StartSimulationOn<gyre::GYRE_BACKEND::kThisDevice>(const FlowProblem& problem) {
  return std::visit([](const auto& each) { return GYRE_BACKEND::StartSolver(each); }, problem);
}
