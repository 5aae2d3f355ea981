#pragma once

#include "Toolkit/Advection/TraceParameters.h"

namespace gyre::GYRE_BACKEND {

/// What InnerStepper reads in its own precision.
template <class Real>
struct InnerParameters {
  Tableau<Real> tableau;
  Span<const Vec<3, Real>> earlier;
  Span<const Vec<3, Real>> later;
  Real perTime;
  Real maxError;
  /// A line may end at this speed.
  Real slowest;
};

/// Takes the steps that Tracer would take, for as long as they are plain: whole, inside one block, and away
/// from walls and stagnation points. Any other it leaves to Tracer, from its start. With so little state a
/// GPU holds more threads, and with a walker in single precision only the sums of time and length are
/// doubles.
template <class Walker>
class InnerStepper {
  using Real = typename Walker::Real;
  using Point = typename Walker::Point;
  using Vector = Vec<3, Real>;

public:
  using RealSlope = Vec<4, Real>;

  /// `slopes` is scratch, as for Tracer.
  GYRE_FN InnerStepper(const Walker& walker, const TraceParameters& params,
                       const InnerParameters<Real>& inner, ParticleState& particle, RealSlope* slopes)
      : walker_(walker), params_(params), inner_(inner), particle_(particle), slopes_(slopes),
        cursor_(walker.Open(particle.state.where)), where_(particle.state.where),
        at_(walker.PointAt(particle.state.at)), time_(particle.state.time),
        left_(particle.state.remainingInLine), requestedStep_(particle.state.requestedStep),
        direction_(static_cast<Real>(particle.state.direction)),
        sense_(static_cast<Real>(params.velocity.sense) * direction_) {}

  /// Returns the number of samples recorded.
  GYRE_FN Index Advance(SampleStorage storage) {
    IntegratorState& state = particle_.state;
    Index steps = state.steps;
    Index count = 0;
    bool isRecorded = state.isRecorded;
    bool isPlain = MaxAbs(particle_.gapOffset) == 0 && walker_.Holds(cursor_, at_);
    for (int turn = 0; isPlain && turn < kStepsInLaunch && count < storage.pathSamples.Count(); ++turn) {
      const Real share = static_cast<Real>(params_.velocity.blend.ShareAt(time_));
      Real speed = 0;
      isPlain = Evaluate(at_, share, 0, speed);
      if (!isPlain) {
        break;
      }
      const bool ends = left_ <= 0 || steps >= params_.steps.maxSteps;
      if (!isRecorded && (ends || !params_.onlyEnds)) {
        storage.Set(count++, {steps == state.steps ? state.at : walker_.PositionOf(at_), time_, where_},
                    particle_.couplingState.placement);
        isRecorded = true;
      }
      if (ends) {
        state.status = TraceStatus::Ended;
        state.reason = left_ <= 0 ? Reason::Length : Reason::Steps;
        break;
      }
      const Outcome outcome = TryStep(share, speed);
      isPlain = outcome != Outcome::NotPlain;
      if (outcome == Outcome::Taken) {
        ++steps;
        isRecorded = false;
      }
    }
    if (steps > state.steps) {
      state.at = walker_.PositionOf(at_);
      state.where = where_;
      state.crossings = 0;
    }
    if (!isPlain) {
      state.handover.GiveUpAt(steps);
    }
    state.time = time_;
    state.remainingInLine = left_;
    state.requestedStep = requestedStep_;
    state.steps = steps;
    state.points += count;
    state.isRecorded = isRecorded;
    return count;
  }

private:
  enum class Outcome : std::uint8_t { Taken, Rejected, NotPlain };

  GYRE_FN bool IsSteady() const { return inner_.perTime == 0; }
  GYRE_FN static Vector MotionOf(const RealSlope& slope) { return {slope[0], slope[1], slope[2]}; }

  /// Sets the slope of a stage, and returns whether the flow there is plain.
  GYRE_FN bool Evaluate(const Point& point, Real share, int stage, Real& speed) {
    Vector motion{};
    walker_.ForEachWeight(cursor_, point, [&](Index p, Real weight) {
      motion +=
          (IsSteady() ? inner_.earlier[p] : TimeBlend::Between(inner_.earlier[p], inner_.later[p], share)) *
          weight;
    });
    motion = walker_.AlongMesh(cursor_, motion * sense_);
    speed = Norm(motion);
    slopes_[stage] = RealSlope{motion[0], motion[1], motion[2], direction_} * (IsSteady() ? 1 / speed : 1);
    return speed > inner_.slowest && std::isfinite(speed) &&
           !params_.velocity.walls.Touch(cursor_.where.cell);
  }

  GYRE_FN Outcome TryStep(Real share, Real firstSpeed) {
    const Tableau<Real>& tableau = inner_.tableau;
    const Real perUnit = (params_.steps.unit == StepUnit::CellLength ? walker_.CellLength(cursor_) : 1) /
                         (IsSteady() ? 1 : firstSpeed);
    const double step = StepWithin(requestedStep_ * perUnit, left_);
    const auto size = static_cast<Real>(step);
    double nextStep = requestedStep_;
    Point from = at_;
    RealSlope change;
    for (int stage = 1;; ++stage) {
      change = CombineSlopes(slopes_, stage, tableau.rows[stage - 1]) * size;
      Point target = at_ + MotionOf(change);
      if (!walker_.Reach(cursor_, from, target)) {
        return Outcome::NotPlain;
      }
      from = target;
      if (stage == tableau.stages) {
        break;
      }
      Real speed = 0;
      if (!Evaluate(target, share + change[3] * inner_.perTime, stage, speed) ||
          !IsSmooth(stage, speed, firstSpeed)) {
        return Outcome::NotPlain;
      }
      if (tableau.isAdaptive && stage + 1 == tableau.stages) {
        const Real excess =
            Norm(MotionOf(CombineSlopes(slopes_, tableau.stages, tableau.error))) * size / inner_.maxError;
        nextStep = NextStep(params_.steps, requestedStep_, excess);
        if (excess > 1 && nextStep < requestedStep_) {
          return step == left_ ? Outcome::NotPlain : Reject(nextStep);
        }
      }
    }
    if (!walker_.Holds(cursor_, from)) {
      return Outcome::NotPlain;
    }
    at_ = walker_.Renormalised(from);
    where_ = cursor_.where;
    time_ += IsSteady() ? change[3] : step;
    left_ -= step;
    requestedStep_ = nextStep;
    return Outcome::Taken;
  }

  /// False wherever Tracer may shorten the step.
  GYRE_FN bool IsSmooth(int stage, Real speed, Real firstSpeed) const {
    return IsSteady() ? Dot(MotionOf(slopes_[stage]), MotionOf(slopes_[0])) > 0 && 500 * speed > firstSpeed
                      : speed < Real{1.99} * firstSpeed;
  }

  GYRE_FN Outcome Reject(double shorter) {
    requestedStep_ = shorter;
    cursor_ = walker_.Open(where_);
    return Outcome::Rejected;
  }

  const Walker& walker_;
  const TraceParameters& params_;
  const InnerParameters<Real>& inner_;
  ParticleState& particle_;
  RealSlope* slopes_;
  typename Walker::Cursor cursor_;
  /// The state at the start of the step.
  CellLocation where_;
  Point at_;
  double time_;
  double left_;
  double requestedStep_;
  Real direction_;
  /// -1 for a line that runs against the flow.
  Real sense_;
};

} // namespace gyre::GYRE_BACKEND
