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
Scenario ScenarioFrom(const AdvectionProperties& given, int askedResolution);
Scenario ScenarioFrom(const BurgersProperties& given, int askedResolution);
Scenario ScenarioFrom(const CompressibleFlowProperties& given, int askedResolution);
Scenario ScenarioFrom(const IncompressibleFlowProperties& given, int askedResolution);
Scenario ScenarioFrom(const PhaseSeparationProperties& given, int askedResolution);
Scenario ScenarioFrom(const VlasovPoissonProperties& given, int askedResolution);

} // namespace gyre
