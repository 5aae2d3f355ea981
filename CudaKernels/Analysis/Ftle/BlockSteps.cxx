// The localised FTLE of Kasten, Petz, Hotz, Noack and Hege (2009). A parcel moves by the classical
// Runge-Kutta method, and the velocity gradient at each end of a step deforms it for half that step (Strang
// splitting).
//
// Tracer handles every kind of face, and pays for that at each stage. This kernel handles none, and leaves
// the few steps that meet one to it. In single precision it also leaves walls and thin cells to itself in
// double.
#include "Analysis/Ftle/LatticeWalker.h"
#include "Analysis/Ftle/Parcels.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kMaxSteps = 1 << 20;
/// The angle or the strain of a step, for each cell diagonal of its greatest length.
constexpr double kTurnPerCell = 0.25;

/// The velocities and their gradients at the two time steps.
template <class Real>
struct NodalFlow {
  Span<const Vec<3, Real>> earlier;
  Span<const Vec<3, Real>> later;
  Span<const Mat<3, Real>> earlierGradients;
  Span<const Mat<3, Real>> laterGradients;
};

template <class Walker, bool IsUnsteady>
class ParcelStepper {
  using Real = typename Walker::Real;
  using Point = typename Walker::Point;
  using Vector = Vec<3, Real>;

public:
  GYRE_FN ParcelStepper(const Walker& walker, const ParcelFlow& flow, const NodalFlow<Real>& nodal,
                        Parcel& parcel)
      : walker_(walker), flow_(flow), field_(flow.trace.velocity), nodal_(nodal), parcel_(parcel),
        cursor_(walker.Open(parcel.where)), at_(walker.PointAt(parcel.at)), time_(parcel.time),
        owedTime_(static_cast<Real>(parcel.owedTime)), sense_(static_cast<Real>(field_.sense)),
        deformation_(parcel.deformation.In<Real>()) {}

  GYRE_FN void Advance() {
    int steps = 0;
    if constexpr (kIsSingle<Walker>) {
      steps = StepWhilePlain();
    } else {
      steps = StepAll();
    }
    parcel_.steps += steps;
    parcel_.status = parcel_.steps > kMaxSteps ? ParcelStatus::Exhausted : parcel_.status;
    parcel_.at = steps > 0 ? walker_.PositionOf(at_) : parcel_.at;
    parcel_.time = time_;
    parcel_.owedTime = owedTime_;
    parcel_.deformation = deformation_.template In<double>();
  }

private:
  static constexpr bool kHasWalls = !std::is_base_of_v<Lattice, Walker>;

  struct Sample {
    Vector motion;
    Mat<3, Real> gradient;
    /// Here, from now to the interval's end.
    Real topSpeed;

    GYRE_FN bool IsDefined() const { return IsFinite(motion + gradient[0] + gradient[1] + gradient[2]); }
  };

  GYRE_FN int StepAll() {
    if (parcel_.steps == 0) {
      StartInSheet();
    }
    const bool handsOver = flow_.trace.single.mesh != nullptr;
    const int limit = handsOver ? Max(parcel_.handover.step - parcel_.steps, 1) : kStepsInLaunch;
    ParcelStatus status = parcel_.status;
    int steps = 0;
    for (;; ++steps) {
      const bool ends = status == ParcelStatus::Leaving || time_ >= flow_.endTime;
      if (ends ? status == ParcelStatus::Running && !flow_.isLast : steps == limit) {
        break;
      }
      const Sample here = SampleHere();
      if (!here.IsDefined()) {
        status = parcel_.steps + steps == 0 ? ParcelStatus::Undefined : ParcelStatus::Left;
        break;
      }
      const double step = ends ? 0 : ChooseStep(here);
      Deform(here, step);
      if (ends) {
        status = status == ParcelStatus::Leaving ? ParcelStatus::Left : status;
        break;
      }
      const bool aims = parcel_.steps + steps == 0 && flow_.trace.crossesSeams;
      // On a curved surface the cell sets the step's direction, so a seam must not decide which parcels aim.
      if ((aims && std::is_base_of_v<SurfaceWalker, Walker>) || !TakeStep(here.motion, step)) {
        status = aims ? ParcelStatus::Aiming : ParcelStatus::Stalled;
        parcel_.lead = here.motion * (aims ? kLead * step : 0);
        owedTime_ = -owedTime_;
        parcel_.stepTime = step;
        // Tracer takes no step of no length, which a stagnation point would give.
        parcel_.stepLength = Max(here.topSpeed * step, 1e-3 * walker_.CellLength(cursor_));
        ++steps;
        break;
      }
    }
    parcel_.status = status;
    return steps;
  }

  GYRE_FN int StepWhilePlain() {
    // Beyond these, the squares of speeds and rates would leave the range of a float.
    constexpr float kSlowest = 1e-15F;
    constexpr float kLongest = 1e7F;
    int steps = 0;
    for (const bool holds = walker_.Holds(cursor_, at_); holds && !IsAtWall(); ++steps) {
      if (time_ >= flow_.endTime ? !flow_.isLast : steps == kStepsInLaunch) {
        return steps;
      }
      const Sample here = SampleHere();
      const double step = ChooseStep(here);
      const auto size = static_cast<float>(step);
      if (!here.IsDefined() || !(here.topSpeed > kSlowest && size > 0 && size < kLongest)) {
        break;
      }
      Deform(here, size);
      if (!TakeStep(here.motion, step)) {
        owedTime_ = -owedTime_;
        break;
      }
    }
    parcel_.handover.GiveUpAt(parcel_.steps + steps);
    return steps;
  }

  /// For the second half of the last step, and the first half of the next.
  GYRE_FN void Deform(const Sample& here, Real step) {
    deformation_.Apply(here.gradient * (owedTime_ + step / 2));
    owedTime_ = step / 2;
  }

  /// In a 2D flow only the directions within the sheet count.
  GYRE_FN void StartInSheet() {
    Vec3 normal{};
    if (!flow_.sheetNormals.Empty()) {
      walker_.ForEachWeight(cursor_, at_, [&](Index p, double weight) {
        normal += flow_.sheetNormals[p] * CopySign(weight, Dot(normal, flow_.sheetNormals[p]));
      });
    }
    deformation_.scaled = Identity() - Outer(Normalized(normal), Normalized(normal));
  }

  GYRE_FN bool IsAtWall() const { return kHasWalls && field_.walls.Touch(cursor_.where.cell); }

  GYRE_FN Real ShareAt(double time) const {
    return IsUnsteady ? static_cast<Real>(field_.blend.ShareAt(time)) : 0;
  }

  /// Single precision takes no step that touches a wall.
  GYRE_FN Vector DeflectedMotionAt(const Point& point, Real ahead) const {
    if constexpr (kHasWalls && !kIsSingle<Walker>) {
      return field_.MotionAt(walker_, cursor_, point, time_ + ahead, 1);
    } else {
      return Vector{1, 1, 1} * std::numeric_limits<Real>::quiet_NaN();
    }
  }

  GYRE_FN Sample SampleHere() const {
    Vector motion{};
    Vector later{};
    Mat<3, Real> gradient{};
    const Real share = ShareAt(time_);
    walker_.ForEachWeight(cursor_, at_, [&](Index p, Real weight) {
      motion += nodal_.earlier[p] * weight;
      gradient += nodal_.earlierGradients[p] * (IsUnsteady ? weight * (1 - share) : weight);
      if constexpr (IsUnsteady) {
        later += nodal_.later[p] * weight;
        gradient += nodal_.laterGradients[p] * (weight * share);
      }
    });
    motion = IsUnsteady ? TimeBlend::Between(motion, later, share) : motion;
    const Real topSpeed = std::sqrt(Max(SquaredNorm(motion), SquaredNorm(later)));
    return {IsAtWall() ? DeflectedMotionAt(at_, 0) : walker_.AlongMesh(cursor_, motion * sense_),
            gradient * sense_, topSpeed};
  }

  /// `share` is that of the later time step at the time `ahead` of the parcel's.
  GYRE_FN Vector MotionAt(const Point& point, Real ahead, Real share) const {
    if (IsAtWall()) {
      return DeflectedMotionAt(point, ahead);
    }
    Vector motion{};
    Vector later{};
    walker_.ForEachWeight(cursor_, point, [&](Index p, Real weight) {
      motion += nodal_.earlier[p] * weight;
      if constexpr (IsUnsteady) {
        later += nodal_.later[p] * weight;
      }
    });
    motion = IsUnsteady ? TimeBlend::Between(motion, later, share) : motion;
    return walker_.AlongMesh(cursor_, motion * sense_);
  }

  /// It follows from the parcel's place alone, so that all partitions of a mesh take the same steps.
  GYRE_FN double ChooseStep(const Sample& here) const {
    double step = flow_.fixedStep;
    if (step == 0) {
      // The square of pure shear is zero, so a boundary layer does not shorten the steps.
      const Real rate = std::sqrt(Norm(here.gradient * here.gradient));
      step = static_cast<Real>(flow_.stepLength) /
             Max(here.topSpeed / walker_.CellLength(cursor_), rate / static_cast<Real>(kTurnPerCell));
    }
    return StepWithin(step, flow_.endTime - time_);
  }

  /// Returns false, with the parcel where it was, if the walker does not reach a stage.
  GYRE_FN bool TakeStep(Vector slope, double step) {
    // Each stage in a body of revolution must be turned back into the mesh.
    if (flow_.trace.body.Exists()) {
      return false;
    }
    const auto size = static_cast<Real>(step);
    const Real shares[2] = {ShareAt(time_ + step / 2), ShareAt(time_ + step)};
    Point from = at_;
    Vector sum = slope;
    for (int stage = 1; stage <= 4; ++stage) {
      const Real ahead = stage < 3 ? size / 2 : size;
      Point target = at_ + (stage < 4 ? slope * ahead : sum * (size * (Real{1} / 6)));
      if (!walker_.Reach(cursor_, from, target)) {
        return false;
      }
      from = target;
      if (stage < 4) {
        slope = MotionAt(target, ahead, stage < 3 ? shares[0] : shares[1]);
        sum += slope * (stage < 3 ? 2 : 1);
      }
    }
    if (!walker_.Holds(cursor_, from)) {
      return false;
    }
    at_ = walker_.Renormalised(from);
    time_ = step < flow_.endTime - time_ ? time_ + step : flow_.endTime;
    parcel_.where = cursor_.where;
    return true;
  }

  const Walker& walker_;
  const ParcelFlow& flow_;
  const VelocityEvaluator& field_;
  const NodalFlow<Real>& nodal_;
  Parcel& parcel_;
  typename Walker::Cursor cursor_;
  Point at_;
  double time_;
  Real owedTime_;
  Real sense_;
  Deformation<Real> deformation_;
};

template <bool IsUnsteady, class Walker>
void StepWith(const Walker& walker, const ParcelFlow& flow, const NodalFlow<typename Walker::Real>& nodal,
              Span<Parcel> parcels, Span<const Index> chosen) {
  ForEachLong(
      kIsSingle<Walker> ? "step parcels in single" : "step parcels", chosen.Count(),
      kCostOfStep * kStepsInLaunch, GYRE_LAMBDA(Index i) {
        Parcel& parcel = parcels[chosen[i]];
        if (flow.CanStep(parcel) && flow.StepsInSingle(parcel) == kIsSingle<Walker>) {
          ParcelStepper<Walker, IsUnsteady>(walker, flow, nodal, parcel).Advance();
        }
      });
}

template <class Walker>
void StepWith(const Walker& walker, const ParcelFlow& flow, const NodalFlow<typename Walker::Real>& nodal,
              Span<Parcel> parcels, Span<const Index> chosen) {
  if (flow.earlierGradients.Data() != flow.laterGradients.Data()) {
    StepWith<true>(walker, flow, nodal, parcels, chosen);
  } else {
    StepWith<false>(walker, flow, nodal, parcels, chosen);
  }
}

void StepInDouble(const ParcelFlow& flow, Span<Parcel> parcels, Span<const Index> chosen) {
  const NodalFlow<double> nodal{flow.trace.velocity.earlier, flow.trace.velocity.later, flow.earlierGradients,
                                flow.laterGradients};
  const auto stepWith = [&](const auto& walker) {
    StepWith(InDouble<std::decay_t<decltype(walker)>>{walker}, flow, nodal, parcels, chosen);
  };
  if (const std::optional<Lattice> lattice = FindLattice(flow.trace.locator); !lattice) {
    flow.meshLocator->WithWalker(stepWith);
  } else if (SquaredNorm(lattice->normal) > 0) {
    stepWith(LatticeWalker<2>{*lattice});
  } else {
    stepWith(LatticeWalker<3>{*lattice});
  }
}

} // namespace

void StepInBlocks(const ParcelFlow& flow, Span<Parcel> parcels, Span<const Index> chosen) {
  if (chosen.Empty()) {
    return;
  }
  const SingleFlow& single = flow.trace.single;
  if (single.mesh == nullptr) {
    StepInDouble(flow, parcels, chosen);
    return;
  }
  const NodalFlow<float> nodal{single.earlier, single.later, flow.earlierSingleGradients,
                               flow.laterSingleGradients};
  single.mesh->WithWalker(*flow.meshLocator,
                          [&](const auto& walker) { StepWith(walker, flow, nodal, parcels, chosen); });
  // Packed together, the few that are left take the fewest instructions.
  const auto needsDouble = GYRE_LAMBDA(Index i) {
    return flow.CanStep(parcels[i]) && !flow.StepsInSingle(parcels[i]);
  };
  StepInDouble(flow, parcels, KeepIf("hand over parcels", chosen, needsDouble).Read());
}

} // namespace gyre::GYRE_BACKEND
