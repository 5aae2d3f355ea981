#pragma once

#include "Toolkit/Advection/TraceParameters.h"

namespace gyre::GYRE_BACKEND {

/// What a particle does when it meets a face without a neighbour on its way to a Runge-Kutta stage. It
/// crosses a seam or a narrow gap, passes a periodic or symmetry coupling, slides along the boundary, or goes
/// back for a shorter substep. This is the base of Tracer, and holds the state that both work on.
template <class Walker>
class SeamCrossing {
protected:
  GYRE_FN SeamCrossing(const Walker& walker, const TraceParameters& params, ParticleState& particle,
                       Slope* slopes, SampleStorage storage)
      : walker_(walker), params_(params), particle_(particle), slopes_(slopes), storage_(storage),
        state_(particle.state), cursor_(walker.Open(state_.where)) {}

  /// A line has reached the boundary or a stagnation point within this fraction of a step.
  static constexpr double kArrivalTolerance = 1e-4;
  /// A line at a smaller angle to the boundary runs along it, as on a symmetry plane in single precision.
  static constexpr double kGrazing = 1e-6;
  static constexpr int kMaxRetries = 20;
  static constexpr int kMaxCrossings = 64;
  /// Among solids that overlap, a line can creep from seam to seam, and one such would hold up a whole GPU.
  static constexpr int kMaxSeamsInStep = 200;

  /// A probe through a periodic face leans towards the face's centroid by this fraction of the distance.
  static constexpr double kProbeLean = 0.02;

  GYRE_FN void Record(const Vec3& position, double time) {
    storage_.Set(sampleCount_++, {position, time, cursor_.where}, particle_.couplingState.placement);
  }

  GYRE_FN bool IsSteady() const { return params_.velocity.blend.IsSteady(); }
  GYRE_FN static constexpr bool IsOnSurface() { return std::is_same_v<Walker, SurfaceWalker>; }
  GYRE_FN static Vec3 MotionOf(const Slope& slope) { return {slope[0], slope[1], slope[2]}; }

  /// ParticleState::gapOffset in the mesh's coordinates.
  GYRE_COLD_FN static Vec3 GapOffsetInMesh(const ParticleState& particle) {
    return particle.couplingState.placement.toWorld.Inverted().linear * particle.gapOffset;
  }

  GYRE_COLD_FN static void KeepGapOffset(ParticleState& particle, bool isInGap) {
    particle.gapOffset =
        isInGap ? particle.couplingState.placement.toWorld.linear * particle.overshoot : Vec3{};
  }

  /// Transforms the slopes and the other vectors of the substep so far, and returns its new origin. It leaves
  /// `at` alone.
  GYRE_COLD_FN static Vec3 TransformSubstep(const Rigid& transform, Vec3 origin, Slope* slopes, int stage,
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
    particle_.couplingState.Follow(transform, unrolls);
    state_.origin = TransformSubstep(transform, state_.origin, slopes_, state_.stage, particle_);
  }

  /// Completes a move through a periodic face, and in a body of revolution rotates the target into the mesh.
  /// Returns false where it has spent this turn of the loop on recording a point.
  GYRE_FN bool FollowCouplings(Vec3& target, double time) {
    CouplingState& couplingState = particle_.couplingState;
    const Index coupling = couplingState.pendingCoupling;
    couplingState.pendingCoupling = kNone;
    if (coupling != kNone && state_.status != TraceStatus::Blocked) {
      const Rigid& transform = walker_.faceNeighbours.contacts.transforms[coupling ^ 1];
      Transform(transform, !params_.wraps);
      target = transform(target);
      if (params_.wraps) {
        couplingState.WrapThrough(coupling);
      }
      if (couplingState.isOnChord) {
        RecordOnChord(particle_.probe.point, target, time);
        return false;
      }
    }
    if (params_.body.Exists()) {
      const Rigid fold = FoldTarget(params_.body, target, state_.at);
      Transform(fold, true);
      target = fold(target);
    }
    return true;
  }

  GYRE_COLD_FN static Rigid FoldTarget(const Revolution& body, Vec3 target, Vec3 at) {
    return body.Fold(target, at);
  }

  /// Runge-Kutta stages lie off the line, so the points on a periodic face are taken from the chord of the
  /// finished substep. Returns whether the particle has gone back to the origin to walk that chord.
  GYRE_FN bool TurnsBackForChord() {
    CouplingState& couplingState = particle_.couplingState;
    if (!couplingState.hasWrapped || couplingState.isOnChord || params_.onlyEnds) {
      return false;
    }
    ReturnToOrigin();
    couplingState.isOnChord = true;
    return true;
  }

  GYRE_FN void RecordOnChord(const Vec3& point, const Vec3& end, double endTime) {
    const double share = Min(1.0, Norm(point - state_.origin) / Norm(end - state_.origin));
    Record(point, state_.time + (endTime - state_.time) * share);
    ++state_.points;
  }

  /// On the axis of a rotational coupling, only the rounding of the mesh's points puts a target outside, and
  /// no rotation brings it in. Returns a shift towards the cell's middle that does, or zero away from the
  /// axis.
  GYRE_COLD_FN static Vec3 SlideOffAxis(const FaceNeighbours& faceNeighbours, const MeshView& mesh,
                                        const Contact& face, Vec3 target, Exit exit, double stepLength) {
    constexpr double kOnAxis = 1e-5;
    if (!(Norm(faceNeighbours.contacts.transforms[face.coupling](target) - target) < kOnAxis * stepLength)) {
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

  /// Handles the couplings that need no search: a symmetry plane, the side of a body of revolution, and a
  /// periodic face that is met on its axis. Returns whether the face was one of these.
  GYRE_FN bool StaysInCell(const Exit& exit, const Vec3& target, double beyond) {
    const Contact* face = walker_.faceNeighbours.BoundaryAt(cursor_.where.cell, exit.face);
    if (face == nullptr || face->coupling == kNone) {
      return false;
    }
    const bool isMirror = face->kind == BoundaryKind::Symmetry;
    const Vec3 slide = isMirror ? Vec3{}
                                : SlideOffAxis(walker_.faceNeighbours, params_.locator.solids.mesh, *face,
                                               target, exit, state_.stepLength);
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

  /// Whether a target beyond this exit lies in the gap that was just crossed, or on a surface over the crease
  /// that was.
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

  /// Decides what follows when a walk leaves by a face without a neighbour. Returns true where the target
  /// lies in a gap, so that the particle is as near to it as it can get.
  GYRE_FN bool MeetSeam(const Exit& exit, const Vec3& target, double time) {
    constexpr double kSteep = 0.1;
    const Probe& last = particle_.probe;
    const Vec3 heading = walker_.AlongMesh(cursor_, target - exit.point);
    const double beyond = Dot(heading, exit.outward);
    const double ahead = Norm(heading);
    const bool isBetween = state_.crossings > 0 && LiesAtLastSeam(target, exit);
    if (isBetween && beyond >= kSteep * ahead && ahead <= 2 * Norm(last.reach)) {
      particle_.slide = {};
      particle_.minDistanceLeft = kInfinity;
      particle_.overshoot = exit.point - target;
      state_.crossings = 1;
      return true;
    }
    if (state_.crossings == 0) {
      particle_.slide = {};
    }
    if (state_.crossings == 0 || ahead < particle_.minDistanceLeft - kArrivalTolerance * state_.stepLength) {
      particle_.minDistanceLeft = ahead;
      state_.crossings = 0;
    }
    if (!IsOnSurface() && ++particle_.seamsInStep > kMaxSeamsInStep) {
      state_.retries = kMaxRetries;
      Retry(state_.substep, Reason::OutOfDomain);
    } else if (++state_.crossings > kMaxCrossings) {
      // On a surface, the move has circled a corner.
      Retry(0.5 * state_.substep, IsOnSurface() ? Reason::Stagnation : Reason::OutOfDomain);
    } else if (isBetween) {
      particle_.slide -= exit.outward * beyond;
    } else if (!params_.hasCouplings || !StaysInCell(exit, target, beyond)) {
      const bool hasArrived = Norm(exit.point - state_.origin) <= kArrivalTolerance * state_.stepLength;
      state_.status = MeetFace(params_, cursor_.where.cell, exit, heading, hasArrived, particle_);
      if (params_.hasCouplings && particle_.couplingState.isOnChord &&
          particle_.couplingState.pendingCoupling != kNone) {
        RecordOnChord(state_.at, target, time);
      }
    }
    return false;
  }

  GYRE_FN static bool IsAtRest(const TraceParameters& params, const Contact& contact) {
    const Face face = FaceOf(params.locator.solids.mesh.CellAt(contact.cell), contact.face);
    double speed = 0;
    for (int k = 0; k < face.size; ++k) {
      speed += MaxAbs(params.velocity.earlier[face[k]]) + MaxAbs(params.velocity.later[face[k]]);
    }
    return speed == 0;
  }

  /// Sets up the probe for the cell behind a face, and returns what the particle must wait for.
  GYRE_COLD_FN static TraceStatus MeetFace(const TraceParameters& params, Index c, Exit exit, Vec3 heading,
                                           bool hasArrived, ParticleState& particle) {
    particle.outward = exit.outward;
    particle.probe = {exit.point};
    // A line closes in on the boundary in ever shorter substeps. A face with nothing behind it is searched
    // again only on arrival.
    const bool isKnown = !hasArrived && particle.deadEnd.cell == c && particle.deadEnd.face == exit.face;
    const FaceNeighbours& faceNeighbours = params.locator.solids.faceNeighbours;
    const Contact* face = faceNeighbours.BoundaryAt(c, exit.face);
    const bool isPeriodic = face != nullptr && face->coupling != kNone;
    // The walls of a thin solid can look like the two sides of a sliding interface, but nothing moves on
    // them.
    const bool isWall = face != nullptr && (face->IsClosed() || (face->gap > 0 && IsAtRest(params, *face)));
    if (isKnown || isWall || (!params.crossesSeams && !isPeriodic)) {
      return TraceStatus::Blocked;
    }
    particle.deadEnd = {c, exit.face};

    particle.probe =
        params.locator.ProbeBehind(c, exit, isPeriodic ? exit.outward : heading,
                                   Max<double>(params.gapTolerance, face != nullptr ? face->gap : 0));
    if (isPeriodic) {
      // On an edge, an axis or a mirror, only a probe towards the face's middle ends inside the mesh.
      const Vec3 inwards = (face->centroid - exit.point) * kProbeLean;
      const Rigid& transform = faceNeighbours.contacts.transforms[face->coupling ^ 1];
      particle.probe.point = transform(particle.probe.point);
      particle.probe.reach = transform.linear * (particle.probe.reach + inwards);
      particle.probe.isThroughPair = 1;
      particle.couplingState.pendingCoupling = face->coupling;
    }
    return params.locator.MayFind(particle.probe) ? TraceStatus::AtFace
                                                  : StatusOfUnfound(params, particle.probe);
  }

  GYRE_FN static TraceStatus StatusOfUnfound(const TraceParameters& params, const Probe& probe) {
    bool mayBeForeign = false;
    for (const Box& box : params.foreignBounds) {
      mayBeForeign = mayBeForeign || box.Overlaps(probe.Bounds());
    }
    return mayBeForeign ? TraceStatus::Seeking : TraceStatus::Blocked;
  }

  GYRE_FN void SearchBehindFace() {
    Found found = params_.locator.FindNear(particle_.probe);
    state_.status = StatusOfUnfound(params_, particle_.probe);
    // A cell at the face, on whichever rank, goes before one across a gap.
    if (!found.Exists() && state_.status == TraceStatus::Blocked) {
      found = params_.locator.FindFar(particle_.probe);
    }
    if (found.Exists()) {
      state_.status = TraceStatus::Running;
      state_.at = found.point;
      particle_.deadEnd = {};
    }
    // Opened anew either way, so that the cursor need not live through the search.
    cursor_ = walker_.Open(found.Exists() ? found.where : cursor_.where);
  }

  /// Projects the target onto the boundary face, and returns whether the line only grazes that face.
  GYRE_FN bool SlideAlongBoundary(Vec3& target) {
    const Vec3 outward = particle_.outward;
    const Vec3 motion = MotionOf(slopes_[0]);
    const double beyond = Dot(target - state_.at, outward);
    target -= outward * beyond;
    particle_.slide -= outward * beyond;
    return beyond > 0 && beyond <= kGrazing * state_.stepLength &&
           std::fabs(Dot(motion, outward)) <= kGrazing * Norm(motion);
  }

  /// Retries with a substep that ends just short of the boundary, or ends the line if it has arrived there.
  GYRE_FN void StopAtBoundary() {
    const double distance = Norm(state_.at - state_.origin);
    const double covered = Min(state_.substep, distance / Norm(MotionOf(slopes_[0])));
    if (distance > kArrivalTolerance * state_.stepLength) {
      Retry(covered * (state_.retries == 0 ? 0.995 : 0.5), Reason::OutOfDomain);
      return;
    }
    state_.isRecorded = state_.isRecorded && distance <= 16 * RoundingAt(state_.at, state_.stepLength);
    state_.time += covered * slopes_[0][3];
    state_.reason = Reason::OutOfDomain;
    state_.stage = 0;
  }

  /// Rejects the substep and tries a shorter one. After too many tries the line ends for `reason`.
  GYRE_FN void Retry(double substep, Reason reason) {
    state_.substep = substep;
    ReturnToOrigin();
    state_.stage = 1;
    const bool isTiny =
        IsSteady() && reason != Reason::OutOfDomain && substep < kArrivalTolerance * state_.stepLength;
    if (reason != Reason::None && (++state_.retries > kMaxRetries || isTiny)) {
      state_.reason = reason;
      state_.stage = 0;
    }
  }

  /// Goes back to where the substep began, which may be on another rank, and undoes the couplings passed
  /// since.
  GYRE_FN void ReturnToOrigin() {
    if (CouplingState& couplingState = particle_.couplingState;
        params_.hasCouplings && couplingState.isTransformed) {
      state_.origin = TransformSubstep(couplingState.sinceOrigin.Inverted(), state_.origin, slopes_,
                                       state_.stage, particle_);
      couplingState.placement = couplingState.originPlacement;
    }
    if (params_.hasCouplings) {
      particle_.couplingState.StartSubstep();
    }
    state_.crossings = 0;
    state_.at = state_.origin;
    if (state_.originRank == params_.rank) {
      cursor_ = walker_.Open(state_.originLocation);
    } else {
      state_.status = TraceStatus::Returning;
      particle_.deadEnd = {};
    }
  }

  const Walker& walker_;
  const TraceParameters& params_;
  ParticleState& particle_;
  Slope* slopes_;
  SampleStorage storage_;
  Index sampleCount_ = 0;
  IntegratorState state_;
  typename Walker::Cursor cursor_;
};

} // namespace gyre::GYRE_BACKEND
