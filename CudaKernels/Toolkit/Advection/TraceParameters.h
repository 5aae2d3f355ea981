#pragma once

#include "Toolkit/Advection/DeviceFlow.h"
#include "Toolkit/Advection/ParticleState.h"
#include "Toolkit/Advection/PathSample.h"

namespace gyre::GYRE_BACKEND {

/// What the steps in single precision read. `mesh` is on the host, and null where there are no such steps.
struct SingleFlow {
  const SplitMesh* mesh;
  Span<const Vec3f> earlier;
  Span<const Vec3f> later;
};

/// What all lines of one trace share.
struct TraceParameters {
  VelocityEvaluator velocity;
  Locator locator;
  Span<const Box> foreignBounds;
  Tableau<double> tableau;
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
  /// Whether InnerStepper takes the plain steps.
  bool hasInnerSteps;
  SingleFlow single;
};

/// Where a launch puts one line's new points. `placements` is empty unless the mesh repeats.
struct SampleStorage {
  Span<PathSample> pathSamples;
  Span<Placement> placements;

  GYRE_FN SampleStorage Slice(Index first, Index count) const {
    return {pathSamples.Slice(first, count),
            placements.Empty() ? Span<Placement>() : placements.Slice(first, count)};
  }

  GYRE_FN void Set(Index row, const PathSample& sample, const Placement& placement) const {
    if (!placements.Empty()) {
      placements[row] = placement;
    }
    pathSamples[row] = sample;
  }
};

} // namespace gyre::GYRE_BACKEND
