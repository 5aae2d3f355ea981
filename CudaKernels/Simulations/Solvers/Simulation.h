#pragma once

#include "Core/Exec/Dispatch.h"
#include "Simulations/Solvers/Problems.h"
#include "Toolkit/Fronts/FrontSurface.h"

#include <memory>
#include <optional>

/// Flow solvers on uniform grids. docs/solvers.md describes them. They run on one rank.
namespace gyre {

struct ImageArray {
  const char* name;
  Location location;
  HostArray values;
};

struct ImageContents {
  /// The first is the one to colour by.
  std::vector<ImageArray> arrays;
  /// 1 for each cell inside a body. Empty without one.
  HostArray solidCells;
  std::optional<FrontSurface> front;
};

struct Measure {
  const char* name;
  double value;
};

/// A solver with its state, which stays on the device on which it started.
class Simulation {
public:
  virtual ~Simulation() = default;

  virtual std::unique_ptr<Simulation> Copy() const = 0;
  /// The longest stable time step. It is not positive once the solution has blown up.
  virtual double StableStep() const = 0;
  virtual void Step(double duration) = 0;
  /// Integral quantities for the history, with the same names each time.
  virtual std::vector<Measure> Measures() = 0;
  virtual ImageContents Deliver(ScalarType type) = 0;
};

template <Device>
std::unique_ptr<Simulation> StartSimulationOn(const FlowProblem& problem);
template <>
std::unique_ptr<Simulation> StartSimulationOn<Device::Cpu>(const FlowProblem& problem);
template <>
std::unique_ptr<Simulation> StartSimulationOn<Device::Cuda>(const FlowProblem& problem);

/// The simulation starts at time 0.
inline std::unique_ptr<Simulation> StartSimulation(const FlowProblem& problem) {
  return Dispatch([&](auto device) { return StartSimulationOn<device>(problem); });
}

} // namespace gyre
