#pragma once

#include "Mesh/Locate/Locator.h"
#include "Toolkit/Advection/Passage.h"
#include "Toolkit/Advection/RungeKutta.h"

namespace gyre::GYRE_BACKEND {

enum class Status : std::uint8_t {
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

/// A change of position and, last, of time.
using Slope = Vec<4>;

/// How far a line has come. Its parameter is the length of a streamline, and the time of a particle. A step
/// is taken whole where it can be, and otherwise in parts.
struct IntegratorState {
  /// Where the part began.
  Vec3 origin;
  /// Where the last stage lay.
  Vec3 at;
  double time;
  double direction;
  /// The step that it would like, in the user's unit, and this step as a length.
  double wish;
  double stride;
  /// Of the parameter: what is left of the line and of the step, and what the part tries to cover.
  double leftOfLine;
  double leftOfStep;
  double attempt;
  CellLocation where;
  CellLocation home;
  Index homeRank;
  Index steps;
  Index points;
  /// The next slope to evaluate.
  Index stage;
  /// The parts of this step, the failed attempts at this part, and the seams met since the last headway.
  Index parts;
  Index retries;
  Index crossings;
  Status status;
  Reason reason;
  bool isRecorded;
  bool isStepDone;

  GYRE_FN bool IsUnderWay() const { return status == Status::Running || status == Status::Blocked; }
};

/// All of a line that goes from rank to rank, in the middle of a step.
struct ParticleState {
  IntegratorState state;
  Slope slopes[kMaxStages];
  /// After a crossing: what sliding along seams has added to this stage's target, and the least distance to
  /// it.
  Vec3 slide;
  double leftOfMove;
  /// Wide so that the struct has no padding.
  std::int64_t seamsInStep;
  Probe probe;
  /// The normal of the face from which the probe was sent.
  Vec3 outward;
  /// A point in a gap is put beside it. This is how far that has moved the last stage, the part's origin, and
  /// the start.
  Vec3 overshoot;
  Vec3 lead;
  Vec3 startShift;
  /// That face, unless the probe found a cell.
  struct {
    Index cell = kNone;
    Index face = kNone;
  } deadEnd;
  /// The rank that gave the start, and its number there.
  Address owner;

  Passage passage;

  /// One that has yet to find its first cell.
  GYRE_FN static ParticleState Leaving(Address owner, const Vec3& position, double time, double direction,
                                       double wish, double leftOfLine) {
    ParticleState particle{};
    particle.owner = owner;
    particle.probe.point = position;
    particle.state.time = time;
    particle.state.direction = direction;
    particle.state.wish = wish;
    particle.state.leftOfLine = leftOfLine;
    particle.state.status = Status::Seeking;
    particle.state.isStepDone = true;
    return particle;
  }

  /// Takes the answer to its probe.
  GYRE_HOST_FN void Receive(const Found& found) {
    state.status = found.Exists() ? Status::Running : Status::Blocked;
    if (found.Exists()) {
      if (state.where.cell == kNone && found.miss > 1e-5 * found.cellLength) {
        startShift = passage.placement.toWorld(found.point) - passage.placement.toWorld(probe.point);
      }
      state.where = found.where;
      state.at = found.point;
      deadEnd = {};
    } else if (state.where.cell == kNone) {
      state.status = Status::Ended;
      state.reason = Reason::NotStarted;
    }
  }
};

/// A point of a line, before any array is sampled there.
struct PathSample {
  Vec3 position;
  double time;
  CellLocation where;
};

} // namespace gyre::GYRE_BACKEND
