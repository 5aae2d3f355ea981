#pragma once

#include "Exec/Lockstep.h"
#include "Streamlines/DeviceFlow.h"
#include "Streamlines/Traveller.h"

namespace gyre::GYRE_BACKEND {

/// What all lines of one trace share.
struct TraceRules {
  Current current;
  Locator locator;
  Span<const Box> foreignBounds;
  Tableau tableau;
  StepOptions steps;
  /// A length.
  double mostError;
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
struct FootprintRoom {
  Span<Footprint> footprints;
  Span<Placement> placements;
};

/// Advances one line until it ends, needs another rank, or has filled its room. Each turn of the loop moves
/// to one stage and evaluates it, whatever the method, so that a GPU's threads stay together.
template <class Walker>
class Tracer {
public:
  /// `slopes` is scratch. Apart from the rest, which is never indexed, it leaves that in registers.
  GYRE_FN Tracer(const Walker& walker, const TraceRules& rules, Traveller& traveller, Slope* slopes,
                 FootprintRoom room)
      : walker_(walker), rules_(rules), traveller_(traveller), slopes_(slopes), room_(room),
        course_(traveller.course), cursor_(walker.Open(course_.spot)) {}

  /// Returns the number of footprints made.
  GYRE_FN Index Advance() {
    CopySlopes(traveller_.slopes, slopes_);
    int turns = 0;
    const auto goesOn = [&] {
      return course_.IsUnderWay() && made_ < room_.footprints.Count() && turns < kMaxTurns;
    };
    for (;;) {
      // A search costs as much as many steps and holds up the whole warp, so lines wait to search together.
      const int waiting = CountInLockstep(course_.status == Status::AtFace);
      const int running = CountInLockstep(goesOn());
      if (waiting + running == 0) {
        break;
      }
      if (course_.status == Status::AtFace && waiting >= running) {
        SearchBehindFace();
      }
      RejoinLockstep();
      double time = course_.time;
      const bool takesTurn = goesOn();
      turns += takesTurn ? 1 : 0;
      const bool isAtStage = takesTurn && (course_.stage == 0 || MoveToStage(time));
      RejoinLockstep();
      if (!isAtStage) {
        continue;
      }
      if (course_.stage == rules_.tableau.stages) {
        if (rules_.hasCouplings && TurnsBackForChord()) {
          continue;
        }
        FinishPart(time);
      }
      const Vec3 velocity = rules_.current.MotionAt(walker_, cursor_, course_.at, time, course_.direction);
      const double speed = Norm(velocity);
      if (course_.stage > 0) {
        TakeSlope(velocity, speed);
      } else if (StartPart(velocity, speed)) {
        Record(course_.origin, course_.time);
      }
    }
    // A step that takes a whole launch will never be done.
    if (turns == kMaxTurns && course_.IsUnderWay() && course_.steps == traveller_.course.steps) {
      Retry(course_.attempt, Reason::None);
      course_.reason = Reason::Stagnation;
      course_.stage = 0;
    }
    course_.spot = course_.status == Status::Returning ? course_.home : cursor_.spot;
    traveller_.course = course_;
    CopySlopes(slopes_, traveller_.slopes);
    return made_;
  }

private:
  /// A line this near to the boundary or to a stagnation point, in steps, has reached it.
  static constexpr double kArrived = 1e-4;
  /// A line at a smaller angle to the boundary runs along it, as on a symmetry plane in single precision.
  static constexpr double kGrazing = 1e-6;
  static constexpr int kMostParts = 16;
  static constexpr int kMostRetries = 20;
  static constexpr int kMostCrossings = 64;
  /// Among solids that overlap, a line can creep from seam to seam, and one such would hold up a whole GPU.
  static constexpr int kMostSeamsInStep = 200;

  /// The share of the way to a periodic face's middle by which a probe through it leans.
  static constexpr double kProbeLean = 0.02;
  /// Of one launch, so that each ends soon, whatever the mesh and the flow.
  static constexpr int kMaxTurns = 1 << 17;
  GYRE_FN void Record(const Vec3& position, double time) {
    if (!room_.placements.Empty()) {
      room_.placements[made_] = traveller_.passage.placement;
    }
    room_.footprints[made_++] = {position, time, cursor_.spot};
  }

  GYRE_FN bool IsSteady() const { return rules_.current.blend.IsSteady(); }
  GYRE_FN static constexpr bool IsOnSurface() { return std::is_same_v<Walker, SurfaceWalker>; }
  GYRE_FN static Vec3 MotionOf(const Slope& slope) { return {slope[0], slope[1], slope[2]}; }

  GYRE_FN bool HasAllButStopped(double speed) const { return speed * std::fabs(slopes_[0][3]) < 1e-3; }

  GYRE_FN void CopySlopes(const Slope* from, Slope* to) const {
    for (int s = 0; s < Max(course_.stage, 1); ++s) {
      to[s] = from[s];
    }
  }

  GYRE_FN Slope Combine(const double* weights) const {
    Slope sum = slopes_[0] * weights[0];
    for (int s = 1; s < course_.stage; ++s) {
      if (weights[s] != 0) {
        sum += slopes_[s] * weights[s];
      }
    }
    return sum * course_.attempt;
  }

  GYRE_FN Slope SlopeOf(const Vec3& velocity, double speed) const {
    return Slope{velocity[0], velocity[1], velocity[2], course_.direction} * (IsSteady() ? 1 / speed : 1);
  }

  GYRE_FN bool MoveToStage(double& time) {
    const Slope change = Combine(rules_.tableau.rows[course_.stage - 1]);
    time += change[3];
    Vec3 target = course_.origin + MotionOf(change);
    // A particle goes on from where it truly is, and so keeps its time in a gap.
    if (!IsSteady() && MaxAbs(traveller_.lead) > 0) {
      target -= LeadInMesh(traveller_);
    }
    if (rules_.hasCouplings && !FollowCouplings(target, time)) {
      return false;
    }
    if (course_.crossings > 0) {
      target += traveller_.slide;
    }
    if (course_.status == Status::Blocked) {
      course_.status = Status::Running;
      if (!SlideAlongBoundary(target)) {
        StopAtBoundary();
        return false;
      }
    }
    Exit exit;
    if (walker_.Walk(cursor_, course_.at, target, exit)) {
      course_.at = target;
      course_.crossings = 0;
      return true;
    }
    course_.at = exit.point;
    return MeetSeam(exit, target, time);
  }

  GYRE_COLD_FN static Vec3 LeadInMesh(const Traveller& traveller) {
    return traveller.passage.placement.toWorld.Inverted().linear * traveller.lead;
  }

  GYRE_COLD_FN static void KeepLead(Traveller& traveller, bool isInGap) {
    traveller.lead = isInGap ? traveller.passage.placement.toWorld.linear * traveller.overshoot : Vec3{};
  }

  /// Changes the coordinates of all that the part has so far, but for `at`, and returns its new origin.
  GYRE_COLD_FN static Vec3 TransformPart(const Rigid& transform, Vec3 origin, Slope* slopes, int stage,
                                         Traveller& traveller) {
    for (int s = 0; s < Max(stage, 1); ++s) {
      const Vec3 motion = transform.linear * MotionOf(slopes[s]);
      slopes[s] = {motion[0], motion[1], motion[2], slopes[s][3]};
    }
    traveller.slide = transform.linear * traveller.slide;
    traveller.outward = transform.linear * traveller.outward;
    return transform(origin);
  }

  GYRE_FN void Transform(const Rigid& transform, bool unrolls) {
    traveller_.passage.Follow(transform, unrolls);
    course_.origin = TransformPart(transform, course_.origin, slopes_, course_.stage, traveller_);
  }

  /// Arrives behind a periodic face, and turns a body of revolution to where the target is in the mesh.
  /// Returns false where the turn has been spent on a point.
  GYRE_FN bool FollowCouplings(Vec3& target, double time) {
    Passage& passage = traveller_.passage;
    const Index coupling = passage.pendingCoupling;
    passage.pendingCoupling = kNone;
    if (coupling != kNone && course_.status != Status::Blocked) {
      const Rigid& transform = walker_.passages.contacts.transforms[coupling ^ 1];
      Transform(transform, !rules_.wraps);
      target = transform(target);
      if (rules_.wraps) {
        passage.WrapThrough(coupling);
      }
      if (passage.isOnChord) {
        RecordOnChord(traveller_.probe.point, target, time);
        return false;
      }
    }
    if (rules_.body.Exists()) {
      const Rigid fold = FoldTarget(rules_.body, target, course_.at);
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
    Passage& passage = traveller_.passage;
    if (!passage.hasWrapped || passage.isOnChord || rules_.onlyEnds) {
      return false;
    }
    GoHome();
    passage.isOnChord = true;
    return true;
  }

  GYRE_FN void RecordOnChord(const Vec3& point, const Vec3& end, double endTime) {
    const double share = Min(1.0, Norm(point - course_.origin) / Norm(end - course_.origin));
    Record(point, course_.time + (endTime - course_.time) * share);
    ++course_.points;
  }

  /// On the axis of a turn, only the rounding of the mesh's points puts a target outside, and no turn brings
  /// it in. Returns the slide that does, towards the cell's middle; zero away from the axis.
  GYRE_COLD_FN static Vec3 SlideOffAxis(const Passages& passages, const MeshView& mesh, const Contact& face,
                                        Vec3 target, Exit exit, double stride) {
    constexpr double kOnAxis = 1e-5;
    if (!(Norm(passages.contacts.transforms[face.coupling](target) - target) < kOnAxis * stride)) {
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
    const Contact* face = walker_.passages.BoundaryAt(cursor_.spot.cell, exit.face);
    if (face == nullptr || face->coupling == kNone) {
      return false;
    }
    const bool isMirror = face->kind == BoundaryKind::Symmetry;
    const Vec3 slide = isMirror ? Vec3{}
                                : SlideOffAxis(walker_.passages, rules_.locator.solids.mesh, *face, target,
                                               exit, course_.stride);
    if (face->kind == BoundaryKind::Periodic && SquaredNorm(slide) == 0) {
      return false;
    }
    traveller_.probe = {exit.point};
    traveller_.outward = exit.outward;
    if (isMirror) {
      Transform(Rigid::Reflection(exit.point, exit.outward), false);
    } else {
      // The target has been folded, so only rounding puts it outside.
      traveller_.slide += SquaredNorm(slide) > 0 ? slide : exit.outward * -beyond;
    }
    return true;
  }

  /// Whether a target beyond this exit lies in the gap that was just crossed, or over that crease.
  GYRE_FN bool LiesAtLastSeam(const Vec3& target, const Exit& exit) const {
    const Probe& last = traveller_.probe;
    const bool isInGap =
        Dot(exit.outward, target - last.point) < 0 && Dot(exit.outward, target - exit.point) <= last.width;
    if (!IsOnSurface()) {
      // A slanted way through a wide gap may end behind the next facet.
      return isInGap || (Dot(exit.outward, traveller_.outward) < -0.5 &&
                         Dot(traveller_.outward, target - last.point) > 0 &&
                         SquaredNorm(target - last.point) <= SquaredNorm(last.reach));
    }
    const Vec3 before = walker_.AlongMesh(cursor_, traveller_.outward);
    const double facing = Dot(before, exit.outward);
    // The edges of a sliding interface are not parallel, but lie in one plane.
    return (isInGap && facing < -0.5 && SquaredNorm(before) > 0.999) ||
           (facing < 1e-3 && SquaredNorm(before - exit.outward * facing) < 1e-4 &&
            Dot(exit.outward, exit.point - last.point) <= last.width);
  }

  /// Returns whether the line is as near to its target as it can get.
  GYRE_FN bool MeetSeam(const Exit& exit, const Vec3& target, double time) {
    constexpr double kSteep = 0.1;
    const Probe& last = traveller_.probe;
    const Vec3 heading = walker_.AlongMesh(cursor_, target - exit.point);
    const double beyond = Dot(heading, exit.outward);
    const double ahead = Norm(heading);
    const bool isBetween = course_.crossings > 0 && LiesAtLastSeam(target, exit);
    if (isBetween && beyond >= kSteep * ahead && ahead <= 2 * Norm(last.reach)) {
      traveller_.slide = {};
      traveller_.leftOfMove = kInfinity;
      traveller_.overshoot = exit.point - target;
      course_.crossings = 1;
      return true;
    }
    if (course_.crossings == 0) {
      traveller_.slide = {};
    }
    if (course_.crossings == 0 || ahead < traveller_.leftOfMove - kArrived * course_.stride) {
      traveller_.leftOfMove = ahead;
      course_.crossings = 0;
    }
    if (!IsOnSurface() && ++traveller_.seamsInStep > kMostSeamsInStep) {
      course_.retries = kMostRetries;
      Retry(course_.attempt, Reason::OutOfDomain);
    } else if (++course_.crossings > kMostCrossings) {
      // On a surface, the move has circled a corner.
      Retry(0.5 * course_.attempt, IsOnSurface() ? Reason::Stagnation : Reason::OutOfDomain);
    } else if (isBetween) {
      traveller_.slide -= exit.outward * beyond;
    } else if (!rules_.hasCouplings || !StaysInCell(exit, target, beyond)) {
      const bool hasArrived = Norm(exit.point - course_.origin) <= kArrived * course_.stride;
      course_.status = MeetFace(rules_, cursor_.spot.cell, exit, heading, hasArrived, traveller_);
      if (rules_.hasCouplings && traveller_.passage.isOnChord &&
          traveller_.passage.pendingCoupling != kNone) {
        RecordOnChord(course_.at, target, time);
      }
    }
    return false;
  }

  GYRE_COLD_FN static Status MeetFace(const TraceRules& rules, Index c, Exit exit, Vec3 heading,
                                      bool hasArrived, Traveller& traveller) {
    traveller.outward = exit.outward;
    traveller.probe = {exit.point};
    // On the way to a face where nothing was found, only the last search matters.
    const bool isKnown = !hasArrived && traveller.deadEnd.cell == c && traveller.deadEnd.face == exit.face;
    const Passages& passages = rules.locator.solids.passages;
    const Contact* face = passages.BoundaryAt(c, exit.face);
    const bool isPeriodic = face != nullptr && face->coupling != kNone;
    if (isKnown || (face != nullptr && face->IsClosed()) || (!rules.crossesSeams && !isPeriodic)) {
      return Status::Blocked;
    }
    traveller.deadEnd = {c, exit.face};

    traveller.probe =
        rules.locator.ProbeBehind(c, exit, isPeriodic ? exit.outward : heading,
                                  Max<double>(rules.gapTolerance, face != nullptr ? face->gap : 0));
    if (isPeriodic) {
      // On an edge, an axis or a mirror, only a probe towards the face's middle ends inside the mesh.
      const Vec3 inwards = (face->centroid - exit.point) * kProbeLean;
      const Rigid& transform = passages.contacts.transforms[face->coupling ^ 1];
      traveller.probe.point = transform(traveller.probe.point);
      traveller.probe.reach = transform.linear * (traveller.probe.reach + inwards);
      traveller.probe.isThroughPair = 1;
      traveller.passage.pendingCoupling = face->coupling;
    }
    return rules.locator.MayFind(traveller.probe) ? Status::AtFace : StatusOfUnfound(rules, traveller.probe);
  }

  GYRE_FN static Status StatusOfUnfound(const TraceRules& rules, const Probe& probe) {
    bool mayBeForeign = false;
    for (const Box& box : rules.foreignBounds) {
      mayBeForeign = mayBeForeign || probe.MayEndIn(box);
    }
    return mayBeForeign ? Status::Seeking : Status::Blocked;
  }

  GYRE_FN void SearchBehindFace() {
    Found found = rules_.locator.FindNear(traveller_.probe);
    course_.status = StatusOfUnfound(rules_, traveller_.probe);
    // A cell at the face, on whichever rank, goes before one across a gap.
    if (!found.Exists() && course_.status == Status::Blocked) {
      found = rules_.locator.FindFar(traveller_.probe);
    }
    if (found.Exists()) {
      course_.status = Status::Running;
      course_.at = found.point;
      traveller_.deadEnd = {};
    }
    // Opened anew either way, so that the cursor need not live through the search.
    cursor_ = walker_.Open(found.Exists() ? found.spot : cursor_.spot);
  }

  GYRE_FN bool SlideAlongBoundary(Vec3& target) {
    const Vec3 outward = traveller_.outward;
    const Vec3 motion = MotionOf(slopes_[0]);
    const double beyond = Dot(target - course_.at, outward);
    target -= outward * beyond;
    traveller_.slide -= outward * beyond;
    return beyond > 0 && beyond <= kGrazing * course_.stride &&
           std::fabs(Dot(motion, outward)) <= kGrazing * Norm(motion);
  }

  GYRE_FN void StopAtBoundary() {
    const double distance = Norm(course_.at - course_.origin);
    const double covered = Min(course_.attempt, distance / Norm(MotionOf(slopes_[0])));
    if (distance > kArrived * course_.stride) {
      Retry(covered * (course_.retries == 0 ? 0.995 : 0.5), Reason::OutOfDomain);
      return;
    }
    course_.isRecorded = course_.isRecorded && distance <= 16 * RoundingAt(course_.at, course_.stride);
    course_.time += covered * slopes_[0][3];
    course_.reason = Reason::OutOfDomain;
    course_.stage = 0;
  }

  /// Tries the part again, shorter. Where that has become hopeless, the line ends for `reason`.
  GYRE_FN void Retry(double attempt, Reason reason) {
    course_.attempt = attempt;
    GoHome();
    course_.stage = 1;
    const bool isTiny = IsSteady() && reason != Reason::OutOfDomain && attempt < kArrived * course_.stride;
    if (reason != Reason::None && (++course_.retries > kMostRetries || isTiny)) {
      course_.reason = reason;
      course_.stage = 0;
    }
  }

  /// Back to where the part began.
  GYRE_FN void GoHome() {
    if (Passage& passage = traveller_.passage; rules_.hasCouplings && passage.isAway) {
      course_.origin =
          TransformPart(passage.sinceHome.Inverted(), course_.origin, slopes_, course_.stage, traveller_);
      passage.placement = passage.homePlacement;
    }
    if (rules_.hasCouplings) {
      traveller_.passage.StartPart();
    }
    course_.crossings = 0;
    course_.at = course_.origin;
    if (course_.homeRank == rules_.rank) {
      cursor_ = walker_.Open(course_.home);
    } else {
      course_.status = Status::Returning;
      traveller_.deadEnd = {};
    }
  }

  GYRE_FN void TakeSlope(const Vec3& velocity, double speed) {
    const Slope slope = SlopeOf(velocity, speed);
    slopes_[course_.stage++] = slope;
    double shorter = 0.5 * course_.attempt;
    Reason reason = Reason::None;
    if (!std::isfinite(speed)) {
      reason = Reason::NotANumber;
    } else if (IsSteady() && (!(Dot(MotionOf(slope), MotionOf(slopes_[0])) > 0) || HasAllButStopped(speed))) {
      // However short the step, the velocity changes this much only at a stagnation point.
      reason = Reason::Stagnation;
    } else if (!IsSteady() && speed * course_.attempt > 2 * course_.stride) {
      shorter = course_.leftOfStep = course_.stride / speed;
    } else if (course_.stage < rules_.tableau.stages || !rules_.tableau.isAdaptive || Adapt(shorter)) {
      return;
    }
    Retry(shorter, reason);
  }

  /// Sets the next step by this one's error, and returns whether this one stands.
  GYRE_FN bool Adapt(double& shorter) {
    const double excess = Norm(MotionOf(Combine(rules_.tableau.error))) / rules_.mostError;
    // Only the error's exponent counts. Its digits would feed round-off back into the steps, where it would
    // grow until ranks and devices disagreed.
    const double rounded = std::ldexp(1.0, std::ilogb(Min(1e3, Max(1e-3, excess))));
    const double factor = 0.8 / std::sqrt(std::sqrt(rounded));
    const double wish = Min(rules_.steps.most, Max(rules_.steps.least, course_.wish * factor));
    const double shrink = wish / course_.wish;
    if (excess > 1 && shrink < 1) {
      course_.wish = wish;
      course_.stride *= shrink;
      shorter = course_.leftOfStep = course_.attempt * shrink;
      return false;
    }
    course_.wish = course_.attempt < course_.leftOfStep ? course_.wish : wish;
    return true;
  }

  GYRE_FN void FinishPart(double time) {
    // In a corner of a surface a line can be held fast at any speed.
    if (IsSteady() && IsOnSurface() &&
        SquaredNorm(course_.at - course_.origin) < 1e-6 * course_.attempt * course_.attempt) {
      course_.reason = Reason::Stagnation;
      course_.stage = 0;
      return;
    }
    if (!IsSteady() && (course_.crossings > 0 || MaxAbs(traveller_.lead) > 0)) {
      KeepLead(traveller_, course_.crossings > 0);
    }
    course_.time = time;
    course_.leftOfLine -= course_.attempt;
    course_.leftOfStep -= course_.attempt;
    course_.isStepDone = course_.leftOfStep <= 0 || ++course_.parts == kMostParts;
    course_.steps += course_.isStepDone ? 1 : 0;
    course_.isRecorded = false;
    course_.stage = 0;
  }

  GYRE_FN Reason ReasonToEnd(double speed) const {
    if (course_.reason == Reason::OutOfDomain && IsSteady() && HasAllButStopped(speed)) {
      return Reason::Stagnation; // A no-slip wall.
    }
    if (course_.reason != Reason::None) {
      return course_.reason;
    }
    if (!std::isfinite(speed)) {
      return Reason::NotANumber;
    }
    if (course_.leftOfLine <= 0) {
      return Reason::Length;
    }
    if (course_.steps >= rules_.steps.mostSteps) {
      return Reason::Steps;
    }
    return IsSteady() && speed <= rules_.terminalSpeed ? Reason::Stagnation : Reason::None;
  }

  /// Returns whether its origin is a new point of the line.
  GYRE_FN bool StartPart(const Vec3& velocity, double speed) {
    course_.origin = course_.at;
    course_.home = cursor_.spot;
    course_.homeRank = rules_.rank;
    if (rules_.hasCouplings) {
      traveller_.passage.StartPart();
    }
    course_.reason = ReasonToEnd(speed);
    const bool ends = course_.reason != Reason::None;
    const bool isPoint = !course_.isRecorded && (ends || (course_.isStepDone && !rules_.onlyEnds));
    course_.isRecorded = course_.isRecorded || isPoint;
    course_.points += isPoint ? 1 : 0;
    if (ends) {
      course_.status = Status::Ended;
      return isPoint;
    }
    if (course_.isStepDone) {
      const bool isInCells = rules_.steps.unit == StepUnit::CellLength;
      course_.stride = course_.wish * (isInCells ? walker_.CellLength(cursor_) : 1);
      const double step = IsSteady() ? course_.stride : course_.stride / speed;
      // Rounding must not leave a sliver for one more step.
      course_.leftOfStep = course_.leftOfLine <= step * (1 + 1e-9) ? course_.leftOfLine : step;
      course_.parts = 0;
      traveller_.seamsInStep = 0;
    }
    course_.attempt = course_.leftOfStep;
    course_.retries = 0;
    slopes_[course_.stage++] = SlopeOf(velocity, speed);
    return isPoint;
  }

  const Walker& walker_;
  const TraceRules& rules_;
  Traveller& traveller_;
  Slope* slopes_;
  FootprintRoom room_;
  Index made_ = 0;
  Course course_;
  typename Walker::Cursor cursor_;
};

} // namespace gyre::GYRE_BACKEND
