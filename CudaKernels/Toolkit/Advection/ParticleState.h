#pragma once

#include "Core/Math/SplitPoint.h"
#include "Mesh/Locate/Locator.h"
#include "Toolkit/Advection/CouplingState.h"
#include "Toolkit/Advection/Handover.h"
#include "Toolkit/Advection/RungeKutta.h"

namespace gyre::GYRE_BACKEND {

enum class TraceStatus : std::uint8_t {
  Running,
  /// Has met a face without a neighbour, and waits for this rank's locator.
  AtFace,
  /// Waits for the ranks to answer its probe.
  Seeking,
  /// No rank had a cell for it. It runs on where it was.
  Blocked,
  /// Waits to be sent to the rank on which its step began.
  Returning,
  Ended,
};

/// The derivative of position and, in the last component, of time by the line's parameter.
using Slope = Vec<4>;

/// The state of the integration of one line. Its parameter is arc length for a streamline, and time for a
/// pathline. A step is taken whole where it can be, and otherwise in substeps.
struct IntegratorState {
  /// Where the substep began.
  Vec3 origin;
  /// Where the last stage lay.
  Vec3 at;
  double time;
  double direction;
  /// The step that the error control asks for, in the user's unit, and the current step as a length.
  double requestedStep;
  double stepLength;
  /// In units of the parameter: what is left of the line and of the step, and the size of the substep.
  double remainingInLine;
  double remainingInStep;
  double substep;
  /// The cell of `at`, and the cell and the rank of `origin`.
  CellLocation where;
  CellLocation originLocation;
  Index originRank;
  Index steps;
  Index points;
  /// The next slope to evaluate.
  Index stage;
  /// The substeps of this step, the rejections of this substep, and the seams met since the last progress.
  Index substeps;
  Index retries;
  Index crossings;
  Handover handover;
  TraceStatus status;
  Reason reason;
  bool isRecorded;
  bool isStepDone;

  GYRE_FN bool IsUnderWay() const { return status == TraceStatus::Running || status == TraceStatus::Blocked; }

  /// Whether it is InnerStepper's turn.
  GYRE_FN bool AwaitsInnerSteps() const {
    return status == TraceStatus::Running && stage == 0 && isStepDone && reason == Reason::None &&
           steps >= handover.step;
  }
};

/// Everything that a line needs to go on, on any rank, in the middle of a step.
struct ParticleState {
  IntegratorState state;
  Slope slopes[kMaxStages];
  /// After a seam: what sliding along seams has added to this stage's target, and the least distance to that
  /// target so far.
  Vec3 slide;
  double minDistanceLeft;
  Index seamsInStep;
  /// The turns of Tracer's loop in earlier launches of this step.
  Index turnsInStep;
  Probe probe;
  /// The normal of the face from which the probe was sent.
  Vec3 outward;
  /// A point that falls in a gap between cells is put beside it. These are the shifts that this has given the
  /// last stage, the substep's origin, and the seed.
  Vec3 overshoot;
  Vec3 gapOffset;
  Vec3 startShift;
  /// The face from which the last probe was sent, unless the probe found a cell.
  struct {
    Index cell = kNone;
    Index face = kNone;
  } deadEnd;
  /// The rank that gave the start, and its number there.
  Address owner;

  CouplingState couplingState;
  /// The position as single precision left it, and after how many steps; wide so that there is no padding.
  /// Going on from these bits makes a line the same wherever a launch ends.
  SplitPoint split;
  std::int64_t stepsAtSplit = kNone;

  /// A particle that has yet to find its first cell.
  GYRE_FN static ParticleState AtSeed(Address owner, const Vec3& position, double time, double direction,
                                      double requestedStep, double remainingInLine) {
    ParticleState particle{};
    particle.owner = owner;
    particle.probe.point = position;
    particle.state.time = time;
    particle.state.direction = direction;
    particle.state.requestedStep = requestedStep;
    particle.state.remainingInLine = remainingInLine;
    particle.state.status = TraceStatus::Seeking;
    particle.state.isStepDone = true;
    return particle;
  }

  /// Takes the answer to its probe.
  GYRE_HOST_FN void Receive(const Found& found) {
    state.status = found.Exists() ? TraceStatus::Running : TraceStatus::Blocked;
    if (found.Exists()) {
      if (state.where.cell == kNone && found.miss > 1e-5 * found.cellLength) {
        startShift =
            couplingState.placement.toWorld(found.point) - couplingState.placement.toWorld(probe.point);
      }
      state.where = found.where;
      state.at = found.point;
      deadEnd = {};
    } else if (state.where.cell == kNone) {
      state.status = TraceStatus::Ended;
      state.reason = Reason::NotStarted;
    }
  }
};

} // namespace gyre::GYRE_BACKEND
