#pragma once

#include "Core/Exec/Launch/Lockstep.h"
#include "Toolkit/Advection/DeviceFlow.h"
#include "Toolkit/Advection/ParticleState.h"

namespace gyre::GYRE_BACKEND {

/// What all lines of one trace share.
struct TraceRules {
  VelocityEvaluator current;
  Locator locator;
  Span<const Box> foreignBounds;
  Tableau tableau;
  StepOptions steps;
  /// A length.
  double maxError;
  double terminalSpeed;
  double gapTolerance;
  Index rank;
  bool crossesSeams;
  bool onlyEnds;
  /// Whether the mesh has any, or is a body of revolution.
  bool hasCouplings;
  /// As TraceOptions::wraps.
  bool wraps;
  Revolution body;
};

/// Where a launch puts one line's new points. `placements` is empty unless the mesh repeats.
struct PathSampleRoom {
  Span<PathSample> pathSamples;
  Span<Placement> placements;
};

/// Advances one line until it ends, needs another rank, or has filled its room. Each turn of the loop moves
/// to one stage and evaluates it, whatever the method, so that a GPU's threads stay together.
template <class Walker>
class Tracer {
public:
  /// `slopes` is scratch. Apart from the rest, which is never indexed, it leaves that in registers.
  GYRE_FN Tracer(const Walker& walker, const TraceRules& rules, ParticleState& particle, Slope* slopes,
                 PathSampleRoom room)
      : walker_(walker), rules_(rules), particle_(particle), slopes_(slopes), room_(room),
        state_(particle.state), cursor_(walker.Open(state_.where)) {}

  /// Returns the number of footprints made.
  GYRE_FN Index Advance() {
    CopySlopes(particle_.slopes, slopes_);
    int turns = 0;
    const auto goesOn = [&] {
      return state_.IsUnderWay() && made_ < room_.pathSamples.Count() && turns < kMaxTurns;
    };
    for (;;) {
      // A search costs as much as many steps and holds up the whole warp, so lines wait to search together.
      const int waiting = CountInLockstep(state_.status == Status::AtFace);
      const int running = CountInLockstep(goesOn());
      if (waiting + running == 0) {
        break;
      }
      if (state_.status == Status::AtFace && waiting >= running) {
        SearchBehindFace();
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
      if (state_.stage == rules_.tableau.stages) {
        if (rules_.hasCouplings && TurnsBackForChord()) {
          continue;
        }
        FinishPart(time);
      }
      const Vec3 velocity = rules_.current.MotionAt(walker_, cursor_, state_.at, time, state_.direction);
      const double speed = Norm(velocity);
      if (state_.stage > 0) {
        TakeSlope(velocity, speed);
      } else if (StartPart(velocity, speed)) {
        Record(state_.origin, state_.time);
      }
    }
    // A step that takes a whole launch will never be done.
    if (turns == kMaxTurns && state_.IsUnderWay() && state_.steps == particle_.state.steps) {
      Retry(state_.attempt, Reason::None);
      state_.reason = Reason::Stagnation;
      state_.stage = 0;
    }
    state_.where = state_.status == Status::Returning ? state_.home : cursor_.where;
    particle_.state = state_;
    CopySlopes(slopes_, particle_.slopes);
    return made_;
  }

private:
  /// A line this near to the boundary or to a stagnation point, in steps, has reached it.
  static constexpr double kArrived = 1e-4;
  /// A line at a smaller angle to the boundary runs along it, as on a symmetry plane in single precision.
  static constexpr double kGrazing = 1e-6;
  static constexpr int kMaxParts = 16;
  static constexpr int kMaxRetries = 20;
  static constexpr int kMaxCrossings = 64;
  /// Among solids that overlap, a line can creep from seam to seam, and one such would hold up a whole GPU.
  static constexpr int kMaxSeamsInStep = 200;

  /// The share of the way to a periodic face's middle by which a probe through it leans.
  static constexpr double kProbeLean = 0.02;
  /// Of one launch, so that each ends soon, whatever the mesh and the flow.
  static constexpr int kMaxTurns = 1 << 17;
  GYRE_FN void Record(const Vec3& position, double time) {
    if (!room_.placements.Empty()) {
      room_.placements[made_] = particle_.passage.placement;
    }
    room_.pathSamples[made_++] = {position, time, cursor_.where};
  }

  GYRE_FN bool IsSteady() const { return rules_.current.blend.IsSteady(); }
  GYRE_FN static constexpr bool IsOnSurface() { return std::is_same_v<Walker, SurfaceWalker>; }
  GYRE_FN static Vec3 MotionOf(const Slope& slope) { return {slope[0], slope[1], slope[2]}; }

  GYRE_FN bool HasAllButStopped(double speed) const { return speed * std::fabs(slopes_[0][3]) < 1e-3; }

  GYRE_FN void CopySlopes(const Slope* from, Slope* to) const {
    for (int s = 0; s < Max(state_.stage, 1); ++s) {
      to[s] = from[s];
    }
  }

  GYRE_FN Slope Combine(const double* weights) const {
    Slope sum = slopes_[0] * weights[0];
    for (int s = 1; s < state_.stage; ++s) {
      if (weights[s] != 0) {
        sum += slopes_[s] * weights[s];
      }
    }
    return sum * state_.attempt;
  }

  GYRE_FN Slope SlopeOf(const Vec3& velocity, double speed) const {
    return Slope{velocity[0], velocity[1], velocity[2], state_.direction} * (IsSteady() ? 1 / speed : 1);
  }

  GYRE_FN bool MoveToStage(double& time) {
    const Slope change = Combine(rules_.tableau.rows[state_.stage - 1]);
    time += change[3];
    Vec3 target = state_.origin + MotionOf(change);
    // A particle goes on from where it truly is, and so keeps its time in a gap.
    if (!IsSteady() && MaxAbs(particle_.lead) > 0) {
      target -= LeadInMesh(particle_);
    }
    if (rules_.hasCouplings && !FollowCouplings(target, time)) {
      return false;
    }
    if (state_.crossings > 0) {
      target += particle_.slide;
    }
    if (state_.status == Status::Blocked) {
      state_.status = Status::Running;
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

  GYRE_COLD_FN static Vec3 LeadInMesh(const ParticleState& particle) {
    return particle.passage.placement.toWorld.Inverted().linear * particle.lead;
  }

  GYRE_COLD_FN static void KeepLead(ParticleState& particle, bool isInGap) {
    particle.lead = isInGap ? particle.passage.placement.toWorld.linear * particle.overshoot : Vec3{};
  }

  /// Changes the coordinates of all that the part has so far, but for `at`, and returns its new origin.
  GYRE_COLD_FN static Vec3 TransformPart(const Rigid& transform, Vec3 origin, Slope* slopes, int stage,
                                         ParticleState& particle) {
    for (int s = 0; s < Max(stage, 1); ++s) {
      const Vec3 motion = transform.linear * MotionOf(slopes[s]);
      slopes[s] = {motion[0], motion[1], motion[2], slopes[s][3]};
    }
    particle.slide = transform.linear * particle.slide;
    particle.outward = transform.linear * particle.outward;
    return transform(origin);
  }

  GYRE_FN void Transform(const Rigid& transform, bool unrolls) {
    particle_.passage.Follow(transform, unrolls);
    state_.origin = TransformPart(transform, state_.origin, slopes_, state_.stage, particle_);
  }

  /// Arrives behind a periodic face, and turns a body of revolution to where the target is in the mesh.
  /// Returns false where the turn has been spent on a point.
  GYRE_FN bool FollowCouplings(Vec3& target, double time) {
    Passage& passage = particle_.passage;
    const Index coupling = passage.pendingCoupling;
    passage.pendingCoupling = kNone;
    if (coupling != kNone && state_.status != Status::Blocked) {
      const Rigid& transform = walker_.faceNeighbours.contacts.transforms[coupling ^ 1];
      Transform(transform, !rules_.wraps);
      target = transform(target);
      if (rules_.wraps) {
        passage.WrapThrough(coupling);
      }
      if (passage.isOnChord) {
        RecordOnChord(particle_.probe.point, target, time);
        return false;
      }
    }
    if (rules_.body.Exists()) {
      const Rigid fold = FoldTarget(rules_.body, target, state_.at);
      Transform(fold, true);
      target = fold(target);
    }
    return true;
  }

  GYRE_COLD_FN static Rigid FoldTarget(const Revolution& body, Vec3 target, Vec3 at) {
    return body.Fold(target, at);
  }

  /// Stages stray from the line, so its points on a periodic face come from the chord of the finished part.
  GYRE_FN bool TurnsBackForChord() {
    Passage& passage = particle_.passage;
    if (!passage.hasWrapped || passage.isOnChord || rules_.onlyEnds) {
      return false;
    }
    GoHome();
    passage.isOnChord = true;
    return true;
  }

  GYRE_FN void RecordOnChord(const Vec3& point, const Vec3& end, double endTime) {
    const double share = Min(1.0, Norm(point - state_.origin) / Norm(end - state_.origin));
    Record(point, state_.time + (endTime - state_.time) * share);
    ++state_.points;
  }

  /// On the axis of a turn, only the rounding of the mesh's points puts a target outside, and no turn brings
  /// it in. Returns the slide that does, towards the cell's middle; zero away from the axis.
  GYRE_COLD_FN static Vec3 SlideOffAxis(const FaceNeighbours& faceNeighbours, const MeshView& mesh,
                                        const Contact& face, Vec3 target, Exit exit, double stride) {
    constexpr double kOnAxis = 1e-5;
    if (!(Norm(faceNeighbours.contacts.transforms[face.coupling](target) - target) < kOnAxis * stride)) {
      return {};
    }
    const Cell cell = mesh.CellAt(face.cell);
    const Vec3 along = Normalized(target - exit.point);
    const Vec3 middle = VertexMean(mesh, cell, cell.CornerCount()) - exit.point;
    const Vec3 inwards = middle - along * Dot(middle, along);
    const double depth = -Dot(inwards, exit.outward);
    return depth > 0 ? inwards * Min(2 * (Dot(target - exit.point, exit.outward) + exit.blur) / depth, 0.01)
                     : Vec3{};
  }

  /// Returns whether the face is a mirror or the side of a body of revolution, or is met on its axis. These
  /// need no search.
  GYRE_FN bool StaysInCell(const Exit& exit, const Vec3& target, double beyond) {
    const Contact* face = walker_.faceNeighbours.BoundaryAt(cursor_.where.cell, exit.face);
    if (face == nullptr || face->coupling == kNone) {
      return false;
    }
    const bool isMirror = face->kind == BoundaryKind::Symmetry;
    const Vec3 slide = isMirror ? Vec3{}
                                : SlideOffAxis(walker_.faceNeighbours, rules_.locator.solids.mesh, *face,
                                               target, exit, state_.stride);
    if (face->kind == BoundaryKind::Periodic && SquaredNorm(slide) == 0) {
      return false;
    }
    particle_.probe = {exit.point};
    particle_.outward = exit.outward;
    if (isMirror) {
      Transform(Rigid::Reflection(exit.point, exit.outward), false);
    } else {
      // The target has been folded, so only rounding puts it outside.
      particle_.slide += SquaredNorm(slide) > 0 ? slide : exit.outward * -beyond;
    }
    return true;
  }

  /// Whether a target beyond this exit lies in the gap that was just crossed, or over that crease.
  GYRE_FN bool LiesAtLastSeam(const Vec3& target, const Exit& exit) const {
    const Probe& last = particle_.probe;
    const bool isInGap =
        Dot(exit.outward, target - last.point) < 0 && Dot(exit.outward, target - exit.point) <= last.width;
    if (!IsOnSurface()) {
      // A slanted way through a wide gap may end behind the next facet.
      return isInGap || (Dot(exit.outward, particle_.outward) < -0.5 &&
                         Dot(particle_.outward, target - last.point) > 0 &&
                         SquaredNorm(target - last.point) <= SquaredNorm(last.reach));
    }
    const Vec3 before = walker_.AlongMesh(cursor_, particle_.outward);
    const double facing = Dot(before, exit.outward);
    // The edges of a sliding interface are not parallel, but lie in one plane.
    return (isInGap && facing < -0.5 && SquaredNorm(before) > 0.999) ||
           (facing < 1e-3 && SquaredNorm(before - exit.outward * facing) < 1e-4 &&
            Dot(exit.outward, exit.point - last.point) <= last.width);
  }

  /// Returns whether the line is as near to its target as it can get.
  GYRE_FN bool MeetSeam(const Exit& exit, const Vec3& target, double time) {
    constexpr double kSteep = 0.1;
    const Probe& last = particle_.probe;
    const Vec3 heading = walker_.AlongMesh(cursor_, target - exit.point);
    const double beyond = Dot(heading, exit.outward);
    const double ahead = Norm(heading);
    const bool isBetween = state_.crossings > 0 && LiesAtLastSeam(target, exit);
    if (isBetween && beyond >= kSteep * ahead && ahead <= 2 * Norm(last.reach)) {
      particle_.slide = {};
      particle_.leftOfMove = kInfinity;
      particle_.overshoot = exit.point - target;
      state_.crossings = 1;
      return true;
    }
    if (state_.crossings == 0) {
      particle_.slide = {};
    }
    if (state_.crossings == 0 || ahead < particle_.leftOfMove - kArrived * state_.stride) {
      particle_.leftOfMove = ahead;
      state_.crossings = 0;
    }
    if (!IsOnSurface() && ++particle_.seamsInStep > kMaxSeamsInStep) {
      state_.retries = kMaxRetries;
      Retry(state_.attempt, Reason::OutOfDomain);
    } else if (++state_.crossings > kMaxCrossings) {
      // On a surface, the move has circled a corner.
      Retry(0.5 * state_.attempt, IsOnSurface() ? Reason::Stagnation : Reason::OutOfDomain);
    } else if (isBetween) {
      particle_.slide -= exit.outward * beyond;
    } else if (!rules_.hasCouplings || !StaysInCell(exit, target, beyond)) {
      const bool hasArrived = Norm(exit.point - state_.origin) <= kArrived * state_.stride;
      state_.status = MeetFace(rules_, cursor_.where.cell, exit, heading, hasArrived, particle_);
      if (rules_.hasCouplings && particle_.passage.isOnChord && particle_.passage.pendingCoupling != kNone) {
        RecordOnChord(state_.at, target, time);
      }
    }
    return false;
  }

  GYRE_COLD_FN static Status MeetFace(const TraceRules& rules, Index c, Exit exit, Vec3 heading,
                                      bool hasArrived, ParticleState& particle) {
    particle.outward = exit.outward;
    particle.probe = {exit.point};
    // On the way to a face where nothing was found, only the last search matters.
    const bool isKnown = !hasArrived && particle.deadEnd.cell == c && particle.deadEnd.face == exit.face;
    const FaceNeighbours& faceNeighbours = rules.locator.solids.faceNeighbours;
    const Contact* face = faceNeighbours.BoundaryAt(c, exit.face);
    const bool isPeriodic = face != nullptr && face->coupling != kNone;
    if (isKnown || (face != nullptr && face->IsClosed()) || (!rules.crossesSeams && !isPeriodic)) {
      return Status::Blocked;
    }
    particle.deadEnd = {c, exit.face};

    particle.probe =
        rules.locator.ProbeBehind(c, exit, isPeriodic ? exit.outward : heading,
                                  Max<double>(rules.gapTolerance, face != nullptr ? face->gap : 0));
    if (isPeriodic) {
      // On an edge, an axis or a mirror, only a probe towards the face's middle ends inside the mesh.
      const Vec3 inwards = (face->centroid - exit.point) * kProbeLean;
      const Rigid& transform = faceNeighbours.contacts.transforms[face->coupling ^ 1];
      particle.probe.point = transform(particle.probe.point);
      particle.probe.reach = transform.linear * (particle.probe.reach + inwards);
      particle.probe.isThroughPair = 1;
      particle.passage.pendingCoupling = face->coupling;
    }
    return rules.locator.MayFind(particle.probe) ? Status::AtFace : StatusOfUnfound(rules, particle.probe);
  }

  GYRE_FN static Status StatusOfUnfound(const TraceRules& rules, const Probe& probe) {
    bool mayBeForeign = false;
    for (const Box& box : rules.foreignBounds) {
      mayBeForeign = mayBeForeign || probe.MayEndIn(box);
    }
    return mayBeForeign ? Status::Seeking : Status::Blocked;
  }

  GYRE_FN void SearchBehindFace() {
    Found found = rules_.locator.FindNear(particle_.probe);
    state_.status = StatusOfUnfound(rules_, particle_.probe);
    // A cell at the face, on whichever rank, goes before one across a gap.
    if (!found.Exists() && state_.status == Status::Blocked) {
      found = rules_.locator.FindFar(particle_.probe);
    }
    if (found.Exists()) {
      state_.status = Status::Running;
      state_.at = found.point;
      particle_.deadEnd = {};
    }
    // Opened anew either way, so that the cursor need not live through the search.
    cursor_ = walker_.Open(found.Exists() ? found.where : cursor_.where);
  }

  GYRE_FN bool SlideAlongBoundary(Vec3& target) {
    const Vec3 outward = particle_.outward;
    const Vec3 motion = MotionOf(slopes_[0]);
    const double beyond = Dot(target - state_.at, outward);
    target -= outward * beyond;
    particle_.slide -= outward * beyond;
    return beyond > 0 && beyond <= kGrazing * state_.stride &&
           std::fabs(Dot(motion, outward)) <= kGrazing * Norm(motion);
  }

  GYRE_FN void StopAtBoundary() {
    const double distance = Norm(state_.at - state_.origin);
    const double covered = Min(state_.attempt, distance / Norm(MotionOf(slopes_[0])));
    if (distance > kArrived * state_.stride) {
      Retry(covered * (state_.retries == 0 ? 0.995 : 0.5), Reason::OutOfDomain);
      return;
    }
    state_.isRecorded = state_.isRecorded && distance <= 16 * RoundingAt(state_.at, state_.stride);
    state_.time += covered * slopes_[0][3];
    state_.reason = Reason::OutOfDomain;
    state_.stage = 0;
  }

  /// Tries the part again, shorter. Where that has become hopeless, the line ends for `reason`.
  GYRE_FN void Retry(double attempt, Reason reason) {
    state_.attempt = attempt;
    GoHome();
    state_.stage = 1;
    const bool isTiny = IsSteady() && reason != Reason::OutOfDomain && attempt < kArrived * state_.stride;
    if (reason != Reason::None && (++state_.retries > kMaxRetries || isTiny)) {
      state_.reason = reason;
      state_.stage = 0;
    }
  }

  /// Back to where the part began.
  GYRE_FN void GoHome() {
    if (Passage& passage = particle_.passage; rules_.hasCouplings && passage.isAway) {
      state_.origin =
          TransformPart(passage.sinceHome.Inverted(), state_.origin, slopes_, state_.stage, particle_);
      passage.placement = passage.homePlacement;
    }
    if (rules_.hasCouplings) {
      particle_.passage.StartPart();
    }
    state_.crossings = 0;
    state_.at = state_.origin;
    if (state_.homeRank == rules_.rank) {
      cursor_ = walker_.Open(state_.home);
    } else {
      state_.status = Status::Returning;
      particle_.deadEnd = {};
    }
  }

  GYRE_FN void TakeSlope(const Vec3& velocity, double speed) {
    const Slope slope = SlopeOf(velocity, speed);
    slopes_[state_.stage++] = slope;
    double shorter = 0.5 * state_.attempt;
    Reason reason = Reason::None;
    if (!std::isfinite(speed)) {
      reason = Reason::NotANumber;
    } else if (IsSteady() && (!(Dot(MotionOf(slope), MotionOf(slopes_[0])) > 0) || HasAllButStopped(speed))) {
      // However short the step, the velocity changes this much only at a stagnation point.
      reason = Reason::Stagnation;
    } else if (!IsSteady() && speed * state_.attempt > 2 * state_.stride) {
      shorter = state_.leftOfStep = state_.stride / speed;
    } else if (state_.stage < rules_.tableau.stages || !rules_.tableau.isAdaptive || Adapt(shorter)) {
      return;
    }
    Retry(shorter, reason);
  }

  /// Sets the next step by this one's error, and returns whether this one stands.
  GYRE_FN bool Adapt(double& shorter) {
    const double excess = Norm(MotionOf(Combine(rules_.tableau.error))) / rules_.maxError;
    // Only the error's exponent counts. Its digits would feed round-off back into the steps, where it would
    // grow until ranks and devices disagreed.
    const double rounded = std::ldexp(1.0, std::ilogb(Min(1e3, Max(1e-3, excess))));
    const double factor = 0.8 / std::sqrt(std::sqrt(rounded));
    const double wish = Min(rules_.steps.maximum, Max(rules_.steps.minimum, state_.wish * factor));
    const double shrink = wish / state_.wish;
    if (excess > 1 && shrink < 1) {
      state_.wish = wish;
      state_.stride *= shrink;
      shorter = state_.leftOfStep = state_.attempt * shrink;
      return false;
    }
    state_.wish = state_.attempt < state_.leftOfStep ? state_.wish : wish;
    return true;
  }

  GYRE_FN void FinishPart(double time) {
    // In a corner of a surface a line can be held fast at any speed.
    if (IsSteady() && IsOnSurface() &&
        SquaredNorm(state_.at - state_.origin) < 1e-6 * state_.attempt * state_.attempt) {
      state_.reason = Reason::Stagnation;
      state_.stage = 0;
      return;
    }
    if (!IsSteady() && (state_.crossings > 0 || MaxAbs(particle_.lead) > 0)) {
      KeepLead(particle_, state_.crossings > 0);
    }
    state_.time = time;
    state_.leftOfLine -= state_.attempt;
    state_.leftOfStep -= state_.attempt;
    state_.isStepDone = state_.leftOfStep <= 0 || ++state_.parts == kMaxParts;
    state_.steps += state_.isStepDone ? 1 : 0;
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
    if (state_.leftOfLine <= 0) {
      return Reason::Length;
    }
    if (state_.steps >= rules_.steps.maxSteps) {
      return Reason::Steps;
    }
    return IsSteady() && speed <= rules_.terminalSpeed ? Reason::Stagnation : Reason::None;
  }

  /// Returns whether its origin is a new point of the line.
  GYRE_FN bool StartPart(const Vec3& velocity, double speed) {
    state_.origin = state_.at;
    state_.home = cursor_.where;
    state_.homeRank = rules_.rank;
    if (rules_.hasCouplings) {
      particle_.passage.StartPart();
    }
    state_.reason = ReasonToEnd(speed);
    const bool ends = state_.reason != Reason::None;
    const bool isPoint = !state_.isRecorded && (ends || (state_.isStepDone && !rules_.onlyEnds));
    state_.isRecorded = state_.isRecorded || isPoint;
    state_.points += isPoint ? 1 : 0;
    if (ends) {
      state_.status = Status::Ended;
      return isPoint;
    }
    if (state_.isStepDone) {
      const bool isInCells = rules_.steps.unit == StepUnit::CellLength;
      state_.stride = state_.wish * (isInCells ? walker_.CellLength(cursor_) : 1);
      const double step = IsSteady() ? state_.stride : state_.stride / speed;
      // Rounding must not leave a sliver for one more step.
      state_.leftOfStep = state_.leftOfLine <= step * (1 + 1e-9) ? state_.leftOfLine : step;
      state_.parts = 0;
      particle_.seamsInStep = 0;
    }
    state_.attempt = state_.leftOfStep;
    state_.retries = 0;
    slopes_[state_.stage++] = SlopeOf(velocity, speed);
    return isPoint;
  }

  const Walker& walker_;
  const TraceRules& rules_;
  ParticleState& particle_;
  Slope* slopes_;
  PathSampleRoom room_;
  Index made_ = 0;
  IntegratorState state_;
  typename Walker::Cursor cursor_;
};

} // namespace gyre::GYRE_BACKEND
