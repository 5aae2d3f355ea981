#pragma once

#include "Toolkit/Advection/DeviceFlow.h"
#include "Toolkit/Advection/ParticleState.h"

namespace gyre::GYRE_BACKEND {

/// What all lines of one trace share.
struct TraceParameters {
  VelocityEvaluator velocity;
  Locator locator;
  Span<const Box> foreignBounds;
  Tableau tableau;
  StepOptions steps;
  /// The error tolerance of one adaptive step, as a length.
  double maxError;
  double terminalSpeed;
  double gapTolerance;
  Index rank;
  bool crossesSeams;
  bool onlyEnds;
  /// Whether the mesh has periodic or symmetry couplings, or is a body of revolution.
  bool hasCouplings;
  /// As TraceOptions::wraps.
  bool wraps;
  Revolution body;
};

/// Where a launch puts one line's new points. `placements` is empty unless the mesh repeats.
struct SampleStorage {
  Span<PathSample> pathSamples;
  Span<Placement> placements;
};

} // namespace gyre::GYRE_BACKEND
