#pragma once

#include "Core/Exec/Launch/Lockstep.h"
#include "Toolkit/Advection/Steppers/SeamCrossing.h"

namespace gyre::GYRE_BACKEND {

/// Integrates one streamline or pathline by an explicit Runge-Kutta method, with step-size control where the
/// tableau has an embedded pair. It stops when the line ends, needs another rank, or has filled its storage.
///
/// The particle walks from stage to stage through the cells, and SeamCrossing takes over at a face without a
/// neighbour. Each turn of the loop moves to one stage and evaluates it, whatever the method, so that the
/// threads of a warp do not diverge.
template <class Walker>
class Tracer : SeamCrossing<Walker> {
  using Base = SeamCrossing<Walker>;

public:
  /// `slopes` is scratch for the stages. It is the only array that is indexed at run time, and keeping it
  /// outside lets the compiler hold the tracer in registers.
  GYRE_FN Tracer(const Walker& walker, const TraceParameters& params, ParticleState& particle, Slope* slopes,
                 SampleStorage storage)
      : Base(walker, params, particle, slopes, storage) {}

  /// Does about the work of this many plain steps. Returns the number of samples recorded.
  GYRE_FN Index Advance(int steps) {
    CopySlopes(particle_.slopes, slopes_);
    const Index firstStep = state_.steps;
    int turns = 0;
    const auto goesOn = [&] {
      return state_.IsUnderWay() && sampleCount_ < storage_.pathSamples.Count() &&
             turns < kTurnsOfStep * steps && !HandsOver();
    };
    for (;;) {
      // A search costs as much as many steps and holds up the whole warp, so lines wait to search together.
      const int waiting = CountInLockstep(state_.status == TraceStatus::AtFace);
      const int running = CountInLockstep(goesOn());
      if (waiting + running == 0) {
        break;
      }
      if (state_.status == TraceStatus::AtFace && waiting >= running) {
        SearchBehindFace();
        turns += kTurnsOfSearch;
      }
      RejoinLockstep();
      double time = state_.time;
      const bool takesTurn = goesOn();
      turns += takesTurn ? 1 : 0;
      const bool isAtStage = takesTurn && (state_.stage == 0 || MoveToStage(time));
      RejoinLockstep();
      if (!isAtStage) {
        continue;
      }
      if (state_.stage == params_.tableau.stages) {
        if (params_.hasCouplings && TurnsBackForChord()) {
          continue;
        }
        FinishSubstep(time);
        if (HandsOver()) {
          continue;
        }
      }
      const Vec3 velocity = params_.velocity.MotionAt(walker_, cursor_, state_.at, time, state_.direction);
      const double speed = Norm(velocity);
      if (state_.stage > 0) {
        TakeSlope(velocity, speed);
      } else if (StartSubstep(velocity, speed)) {
        Record(state_.origin, state_.time);
      }
    }
    particle_.turnsInStep = state_.steps == firstStep ? particle_.turnsInStep + turns : 0;
    if (particle_.turnsInStep > kMaxTurnsInStep && state_.IsUnderWay()) {
      Retry(state_.substep, Reason::None);
      state_.reason = Reason::Stagnation;
      state_.stage = 0;
      particle_.turnsInStep = 0;
    }
    state_.where = state_.status == TraceStatus::Returning ? state_.originLocation : cursor_.where;
    particle_.state = state_;
    CopySlopes(slopes_, particle_.slopes);
    return sampleCount_;
  }

private:
  using Base::cursor_;
  using Base::FollowCouplings;
  using Base::GapOffsetInMesh;
  using Base::IsOnSurface;
  using Base::IsSteady;
  using Base::kArrivalTolerance;
  using Base::KeepGapOffset;
  using Base::MeetSeam;
  using Base::MotionOf;
  using Base::params_;
  using Base::particle_;
  using Base::Record;
  using Base::Retry;
  using Base::sampleCount_;
  using Base::SearchBehindFace;
  using Base::SlideAlongBoundary;
  using Base::slopes_;
  using Base::state_;
  using Base::StopAtBoundary;
  using Base::storage_;
  using Base::TurnsBackForChord;
  using Base::walker_;

  static constexpr int kMaxSubsteps = 16;
  /// A streamline stagnates where that many substeps make less than this share of a step.
  static constexpr double kLeastProgress = 0.05;
  static constexpr int kTurnsOfStep = 6;
  static constexpr int kTurnsOfSearch = 16;
  /// A step that has taken this many will never finish, so the line ends.
  static constexpr int kMaxTurnsInStep = 1 << 17;

  GYRE_FN bool HandsOver() const { return params_.hasInnerSteps && state_.AwaitsInnerSteps(); }

  /// Whether the speed is under a thousandth of that at the substep's origin. For streamlines only.
  GYRE_FN bool HasAllButStopped(double speed) const { return speed * std::fabs(slopes_[0][3]) < 1e-3; }

  GYRE_FN void CopySlopes(const Slope* from, Slope* to) const {
    for (int s = 0; s < Max(state_.stage, 1); ++s) {
      to[s] = from[s];
    }
  }

  /// The change over the substep that a row of the tableau gives.
  GYRE_FN Slope Combine(const double* weights) const {
    return CombineSlopes(slopes_, state_.stage, weights) * state_.substep;
  }

  /// The right-hand side. A streamline's parameter is its arc length, and a pathline's is time.
  GYRE_FN Slope SlopeOf(const Vec3& velocity, double speed) const {
    return Slope{velocity[0], velocity[1], velocity[2], state_.direction} * (IsSteady() ? 1 / speed : 1);
  }

  /// Walks towards the position of the next stage, sets its time, and returns whether the particle has
  /// arrived.
  GYRE_FN bool MoveToStage(double& time) {
    const Slope change = Combine(params_.tableau.rows[state_.stage - 1]);
    time += change[3];
    Vec3 target = state_.origin + MotionOf(change);
    // A particle in a gap is held beside it. It goes on from its true position, and so neither gains nor
    // loses time there.
    if (!IsSteady() && MaxAbs(particle_.gapOffset) > 0) {
      target -= GapOffsetInMesh(particle_);
    }
    if (params_.hasCouplings && !FollowCouplings(target, time)) {
      return false;
    }
    if (state_.crossings > 0) {
      target += particle_.slide;
    }
    if (state_.status == TraceStatus::Blocked) {
      state_.status = TraceStatus::Running;
      if (!SlideAlongBoundary(target)) {
        StopAtBoundary();
        return false;
      }
    }
    Exit exit;
    if (walker_.Walk(cursor_, state_.at, target, exit)) {
      state_.at = target;
      state_.crossings = 0;
      return true;
    }
    state_.at = exit.point;
    return MeetSeam(exit, target, time);
  }

  /// Stores the slope of a stage, or rejects the substep.
  GYRE_FN void TakeSlope(const Vec3& velocity, double speed) {
    const Slope slope = SlopeOf(velocity, speed);
    slopes_[state_.stage++] = slope;
    double shorter = 0.5 * state_.substep;
    Reason reason = Reason::None;
    if (!std::isfinite(speed)) {
      reason = Reason::NotANumber;
    } else if (IsSteady() && (!(Dot(MotionOf(slope), MotionOf(slopes_[0])) > 0) || HasAllButStopped(speed))) {
      // However short the step, the velocity changes this much only at a stagnation point.
      reason = Reason::Stagnation;
    } else if (!IsSteady() && speed * state_.substep > 2 * state_.stepLength) {
      shorter = state_.remainingInStep = state_.stepLength / speed;
    } else if (state_.stage < params_.tableau.stages || !params_.tableau.isAdaptive ||
               ControlStepSize(shorter)) {
      return;
    }
    Retry(shorter, reason);
  }

  /// Step-size control. Sets the next step from this one's error estimate, and returns whether this one is
  /// accepted. Otherwise `shorter` is the step to try.
  GYRE_FN bool ControlStepSize(double& shorter) {
    const double excess = Norm(MotionOf(Combine(params_.tableau.error))) / params_.maxError;
    const double requestedStep = NextStep(params_.steps, state_.requestedStep, excess);
    const double shrink = requestedStep / state_.requestedStep;
    if (excess > 1 && shrink < 1) {
      state_.requestedStep = requestedStep;
      state_.stepLength *= shrink;
      shorter = state_.remainingInStep = state_.substep * shrink;
      return false;
    }
    state_.requestedStep = state_.substep < state_.remainingInStep ? state_.requestedStep : requestedStep;
    return true;
  }

  GYRE_FN void FinishSubstep(double time) {
    // A line can be held fast at any speed: in a corner of a surface, or at an edge of a solid that passes
    // for a gap.
    if (IsSteady() && (IsOnSurface() || state_.crossings > 0) &&
        SquaredNorm(state_.at - state_.origin) < 1e-6 * state_.substep * state_.substep) {
      state_.reason = IsOnSurface() ? Reason::Stagnation : Reason::OutOfDomain;
      state_.stage = 0;
      return;
    }
    if (!IsSteady() && (state_.crossings > 0 || MaxAbs(particle_.gapOffset) > 0)) {
      KeepGapOffset(particle_, state_.crossings > 0);
    }
    state_.time = time;
    state_.remainingInLine -= state_.substep;
    state_.remainingInStep -= state_.substep;
    state_.isStepDone = state_.remainingInStep <= 0 || ++state_.substeps == kMaxSubsteps;
    state_.steps += state_.isStepDone ? 1 : 0;
    // Very near a no-slip wall, the flow's direction jumps from facet to facet, and a jump can catch a line.
    if (IsSteady() && state_.isStepDone && state_.reason == Reason::None &&
        state_.remainingInStep > (1 - kLeastProgress) * state_.stepLength) {
      state_.reason = Reason::Stagnation;
    }
    state_.isRecorded = false;
    state_.stage = 0;
  }

  GYRE_FN Reason ReasonToEnd(double speed) const {
    if (state_.reason == Reason::OutOfDomain && IsSteady() && HasAllButStopped(speed)) {
      return Reason::Stagnation; // A no-slip wall.
    }
    if (state_.reason != Reason::None) {
      return state_.reason;
    }
    if (!std::isfinite(speed)) {
      return Reason::NotANumber;
    }
    if (state_.remainingInLine <= 0) {
      return Reason::Length;
    }
    if (state_.steps >= params_.steps.maxSteps) {
      return Reason::Steps;
    }
    return IsSteady() && speed <= params_.terminalSpeed ? Reason::Stagnation : Reason::None;
  }

  /// Begins a substep at the particle's position, or ends the line there. Returns whether that position is a
  /// new point of the line.
  GYRE_FN bool StartSubstep(const Vec3& velocity, double speed) {
    state_.origin = state_.at;
    state_.originLocation = cursor_.where;
    state_.originRank = params_.rank;
    if (params_.hasCouplings) {
      particle_.couplingState.StartSubstep();
    }
    state_.reason = ReasonToEnd(speed);
    const bool ends = state_.reason != Reason::None;
    const bool isPoint = !state_.isRecorded && (ends || (state_.isStepDone && !params_.onlyEnds));
    state_.isRecorded = state_.isRecorded || isPoint;
    state_.points += isPoint ? 1 : 0;
    if (ends) {
      state_.status = TraceStatus::Ended;
      return isPoint;
    }
    if (state_.isStepDone) {
      const bool isInCells = params_.steps.unit == StepUnit::CellLength;
      state_.stepLength = state_.requestedStep * (isInCells ? walker_.CellLength(cursor_) : 1);
      const double step = IsSteady() ? state_.stepLength : state_.stepLength / speed;
      state_.remainingInStep = StepWithin(step, state_.remainingInLine);
      state_.substeps = 0;
      particle_.seamsInStep = 0;
    }
    // Where a line creeps along a wall, every substep would be halved as often as the last.
    const bool creeps = IsSteady() && !state_.isStepDone && state_.retries >= 2;
    state_.substep = creeps ? Min(state_.remainingInStep, 4 * state_.substep) : state_.remainingInStep;
    state_.retries = 0;
    slopes_[state_.stage++] = SlopeOf(velocity, speed);
    return isPoint;
  }
};

} // namespace gyre::GYRE_BACKEND
