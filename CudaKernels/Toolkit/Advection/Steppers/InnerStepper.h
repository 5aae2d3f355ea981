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
                       const InnerParameters<Real>& inner, ParticleState& particle, RealSlope* slopes,
                       SampleStorage storage)
      : walker_(walker), params_(params), inner_(inner), particle_(particle), slopes_(slopes),
        storage_(storage), cursor_(walker.Open(particle.state.where)), where_(particle.state.where),
        at_(StartOf(walker, particle)), time_(particle.state.time), left_(particle.state.remainingInLine),
        requestedStep_(particle.state.requestedStep), steps_(particle.state.steps),
        isRecorded_(particle.state.isRecorded), direction_(static_cast<Real>(particle.state.direction)),
        sense_(static_cast<Real>(params.velocity.sense) * direction_) {}

  /// Tries at most this many steps. Returns the number of samples recorded.
  GYRE_FN Index Advance(int tries) {
    IntegratorState& state = particle_.state;
    const bool isPlain = MaxAbs(particle_.gapOffset) == 0 && walker_.Holds(cursor_, at_);
    Outcome outcome = isPlain ? Outcome::GoesOn : Outcome::NotPlain;
    for (; outcome == Outcome::GoesOn && tries > 0 && count_ < storage_.pathSamples.Count(); --tries) {
      outcome = TryStep();
    }
    if (steps_ > state.steps) {
      state.at = walker_.PositionOf(at_);
      state.where = where_;
      state.crossings = 0;
      particle_.turnsInStep = 0;
      if constexpr (kIsSingle<Walker>) {
        particle_.split = at_;
        particle_.stepsAtSplit = steps_;
      }
    }
    if (outcome == Outcome::NotPlain) {
      state.handover.GiveUpAt(steps_);
    } else if (outcome == Outcome::Ends) {
      state.status = TraceStatus::Ended;
      state.reason = left_ <= 0 ? Reason::Length : Reason::Steps;
    }
    state.time = time_;
    state.remainingInLine = left_;
    state.requestedStep = requestedStep_;
    state.steps = steps_;
    state.points += count_;
    state.isRecorded = isRecorded_;
    return count_;
  }

private:
  enum class Outcome : std::uint8_t { GoesOn, Ends, NotPlain };

  GYRE_FN static Point StartOf(const Walker& walker, const ParticleState& particle) {
    if constexpr (kIsSingle<Walker>) {
      if (particle.stepsAtSplit == particle.state.steps) {
        return particle.split;
      }
    }
    return walker.PointAt(particle.state.at);
  }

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

  /// Gives the line its point at the start of a step, and returns whether it ends there.
  GYRE_FN bool RecordStart() {
    const bool ends = left_ <= 0 || steps_ >= params_.steps.maxSteps;
    if (!isRecorded_ && (ends || !params_.onlyEnds)) {
      // Splitting would move a point that came in double precision, such as the seed.
      const bool isGiven = steps_ == particle_.state.steps && particle_.stepsAtSplit != steps_;
      storage_.Set(count_++,
                   isGiven ? PathSample(particle_.state.at, time_, where_) : PathSample(at_, time_, where_),
                   particle_.couplingState.placement);
      isRecorded_ = true;
    }
    return ends;
  }

  /// One loop serves all stages: among polyhedra, a GPU waits more for instructions than for data.
  GYRE_FN Outcome TryStep() {
    const Tableau<Real>& tableau = inner_.tableau;
    const Real share = IsSteady() ? 0 : static_cast<Real>(params_.velocity.blend.ShareAt(time_));
    double step = 0;
    double nextStep = requestedStep_;
    Real size = 0;
    Real firstSpeed = 0;
    Point from = at_;
    RealSlope change{};
    for (int stage = 0; stage < tableau.stages; ++stage) {
      Real speed = 0;
      if (!Evaluate(from, share + change[3] * inner_.perTime, stage, speed) ||
          (stage > 0 && !IsSmooth(stage, speed, firstSpeed))) {
        return Outcome::NotPlain;
      }
      if (stage == 0) {
        if (RecordStart()) {
          return Outcome::Ends;
        }
        firstSpeed = speed;
        const Real unit = params_.steps.unit == StepUnit::CellLength ? walker_.CellLength(cursor_) : 1;
        step = StepWithin(requestedStep_ * (IsSteady() ? unit : unit / speed), left_);
        size = static_cast<Real>(step);
      } else if (tableau.isAdaptive && stage + 1 == tableau.stages) {
        const Real excess =
            Norm(MotionOf(CombineSlopes(slopes_, tableau.stages, tableau.error))) * size / inner_.maxError;
        nextStep = NextStep(params_.steps, requestedStep_, excess);
        if (excess > 1 && nextStep < requestedStep_) {
          return step == left_ ? Outcome::NotPlain : Reject(nextStep);
        }
      }
      change = CombineSlopes(slopes_, stage + 1, tableau.rows[stage]) * size;
      Point target = at_ + MotionOf(change);
      if (!walker_.Reach(cursor_, from, target)) {
        return Outcome::NotPlain;
      }
      from = target;
    }
    if (!walker_.Holds(cursor_, from)) {
      return Outcome::NotPlain;
    }
    at_ = walker_.Renormalised(from);
    where_ = cursor_.where;
    time_ += IsSteady() ? change[3] : step;
    left_ -= step;
    requestedStep_ = nextStep;
    ++steps_;
    isRecorded_ = false;
    return Outcome::GoesOn;
  }

  /// False wherever Tracer may shorten the step.
  GYRE_FN bool IsSmooth(int stage, Real speed, Real firstSpeed) const {
    return IsSteady() ? Dot(MotionOf(slopes_[stage]), MotionOf(slopes_[0])) > 0 && 500 * speed > firstSpeed
                      : speed < Real{1.99} * firstSpeed;
  }

  GYRE_FN Outcome Reject(double shorter) {
    requestedStep_ = shorter;
    cursor_ = walker_.Open(where_);
    return Outcome::GoesOn;
  }

  const Walker& walker_;
  const TraceParameters& params_;
  const InnerParameters<Real>& inner_;
  ParticleState& particle_;
  RealSlope* slopes_;
  SampleStorage storage_;
  Index count_ = 0;
  typename Walker::Cursor cursor_;
  /// The state at the start of the step.
  CellLocation where_;
  Point at_;
  double time_;
  double left_;
  double requestedStep_;
  Index steps_;
  bool isRecorded_;
  Real direction_;
  /// -1 for a line that runs against the flow.
  Real sense_;
};

} // namespace gyre::GYRE_BACKEND
