#pragma once

#include "Simulations/Solvers/Problems.h"

#include <string>

namespace gyre {

/// What a solver's properties come to.
struct Scenario {
  FlowProblem problem;
  /// For an EndTime of 0.
  double usualEndTime;
  /// Roughly what one core takes for each point of the image and each unit of time.
  double coreSecondsPerPoint;
  /// Empty for none.
  std::string warning;
};

} // namespace gyre
