#pragma once

#include "Properties/Advection.h"
#include "Properties/Burgers.h"
#include "Properties/CompressibleFlow.h"
#include "Properties/IncompressibleFlow.h"
#include "Properties/PhaseSeparation.h"
#include "Properties/VlasovPoisson.h"
#include "Simulations/Solvers/Problems.h"

#include <string>

namespace gyre {

/// What a solver's properties come to.
struct Scenario {
  FlowProblem problem;
  /// The end time that an EndTime of 0 stands for.
  double usualEndTime;
  /// Roughly what one core takes for each point of the image and each unit of time.
  double coreSecondsPerPoint;
  /// Empty for none.
  std::string warning;
};

/// A resolution of 0 is the problem's usual one. Each throws Error for properties that contradict each other.
Scenario ScenarioFrom(const AdvectionProperties& given);
Scenario ScenarioFrom(const BurgersProperties& given);
Scenario ScenarioFrom(const CompressibleFlowProperties& given);
Scenario ScenarioFrom(const IncompressibleFlowProperties& given);
Scenario ScenarioFrom(const PhaseSeparationProperties& given);
Scenario ScenarioFrom(const VlasovPoissonProperties& given);

} // namespace gyre
