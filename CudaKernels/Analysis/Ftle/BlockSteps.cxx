// The localised FTLE of Kasten, Petz, Hotz, Noack and Hege (2009). A parcel moves by the classical
// Runge-Kutta method, and the velocity gradient at each end of a step deforms it for half that step (Strang
// splitting).
//
// Tracer handles every kind of face, and pays for that at each stage. This kernel handles none, and leaves
// the few steps that meet one to it.
#include "Analysis/Ftle/LatticeWalker.h"
#include "Analysis/Ftle/Parcels.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The user may abort this often.
constexpr int kStepsInLaunch = 256;
constexpr Index kMaxSteps = 1 << 20;
/// The angle or the strain of a step, for each cell diagonal of its greatest length.
constexpr double kTurnPerCell = 0.25;

template <class Walker, bool IsUnsteady>
class ParcelStepper {
public:
  GYRE_FN ParcelStepper(const Walker& walker, const ParcelFlow& flow, Parcel& parcel)
      : walker_(walker), flow_(flow), field_(flow.trace.velocity), parcel_(parcel),
        cursor_(walker.Open(parcel.where)), at_(parcel.at), time_(parcel.time), owedTime_(parcel.owedTime),
        deformation_(parcel.deformation) {}

  GYRE_FN void Advance() {
    if (parcel_.steps == 0) {
      StartInSheet();
    }
    ParcelStatus status = parcel_.status;
    int steps = 0;
    for (; steps < kStepsInLaunch; ++steps) {
      const bool ends = status == ParcelStatus::Leaving || time_ >= flow_.endTime;
      if (status == ParcelStatus::Running && ends && !flow_.isLast) {
        break;
      }
      const Sample here = SampleHere();
      if (!IsFinite(here.motion + here.gradient[0] + here.gradient[1] + here.gradient[2])) {
        status = parcel_.steps + steps == 0 ? ParcelStatus::Undefined : ParcelStatus::Left;
        break;
      }
      const double step = ends ? 0 : ChooseStep(here);
      deformation_.Apply(here.gradient * (owedTime_ + 0.5 * step));
      owedTime_ = 0.5 * step;
      if (ends) {
        status = status == ParcelStatus::Leaving ? ParcelStatus::Left : status;
        break;
      }
      const bool aims = parcel_.steps + steps == 0 && flow_.trace.crossesSeams;
      // On a curved surface the cell sets the step's direction, so a seam must not decide which parcels aim.
      if ((aims && std::is_same_v<Walker, SurfaceWalker>) || !TakeStep(here.motion, step)) {
        status = aims ? ParcelStatus::Aiming : ParcelStatus::Stalled;
        parcel_.lead = here.motion * (aims ? kLead * step : 0);
        owedTime_ = -0.5 * step;
        parcel_.stepTime = step;
        // Tracer takes no step of no length, which a stagnation point would give.
        parcel_.stepLength = Max(here.topSpeed * step, 1e-3 * walker_.CellLength(cursor_));
        ++steps;
        break;
      }
      time_ = step < flow_.endTime - time_ ? time_ + step : flow_.endTime;
    }
    parcel_.steps += steps;
    parcel_.status = parcel_.steps > kMaxSteps ? ParcelStatus::Exhausted : status;
    parcel_.at = at_;
    parcel_.time = time_;
    parcel_.owedTime = owedTime_;
    parcel_.deformation = deformation_;
  }

private:
  static constexpr bool kHasWalls = !std::is_base_of_v<Lattice, Walker>;

  struct Sample {
    Vec3 motion;
    Mat3 gradient;
    /// Here, from now to the interval's end.
    double topSpeed;
  };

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

  GYRE_FN Vec3 DeflectedMotionAt(const Vec3& point, double time) const {
    if constexpr (kHasWalls) {
      return field_.MotionAt(walker_, cursor_, point, time, 1);
    } else {
      return {};
    }
  }

  GYRE_FN Sample SampleHere() const {
    Vec3 motion{};
    Vec3 later{};
    Mat3 gradient{};
    const double share = IsUnsteady ? field_.blend.ShareAt(time_) : 0;
    walker_.ForEachWeight(cursor_, at_, [&](Index p, double weight) {
      motion += field_.earlier[p] * weight;
      gradient += flow_.earlierGradients[p] * (IsUnsteady ? weight * (1 - share) : weight);
      if constexpr (IsUnsteady) {
        later += field_.later[p] * weight;
        gradient += flow_.laterGradients[p] * (weight * share);
      }
    });
    motion = IsUnsteady ? TimeBlend::Between(motion, later, share) : motion;
    const double topSpeed = std::sqrt(Max(SquaredNorm(motion), SquaredNorm(later)));
    return {IsAtWall() ? DeflectedMotionAt(at_, time_) : walker_.AlongMesh(cursor_, motion * field_.sense),
            gradient * field_.sense, topSpeed};
  }

  GYRE_FN Vec3 MotionAt(const Vec3& point, double time) const {
    if (IsAtWall()) {
      return DeflectedMotionAt(point, time);
    }
    Vec3 motion{};
    Vec3 later{};
    walker_.ForEachWeight(cursor_, point, [&](Index p, double weight) {
      motion += field_.earlier[p] * weight;
      if constexpr (IsUnsteady) {
        later += field_.later[p] * weight;
      }
    });
    motion = IsUnsteady ? TimeBlend::Between(motion, later, field_.blend.ShareAt(time)) : motion;
    return walker_.AlongMesh(cursor_, motion * field_.sense);
  }

  /// It follows from the parcel's place alone, so that all partitions of a mesh take the same steps.
  GYRE_FN double ChooseStep(const Sample& here) const {
    double step = flow_.fixedStep;
    if (step == 0) {
      // The square of pure shear is zero, so a boundary layer does not shorten the steps.
      const double rate = std::sqrt(Norm(here.gradient * here.gradient));
      step = flow_.stepLength / Max(here.topSpeed / walker_.CellLength(cursor_), rate / kTurnPerCell);
    }
    const double remaining = flow_.endTime - time_;
    // Rounding must not leave a sliver for one more step.
    return remaining <= step * (1 + 1e-9) ? remaining : step;
  }

  /// Returns false, with the parcel where it was, if a stage lies beyond a face without a neighbour.
  GYRE_FN bool TakeStep(Vec3 slope, double step) {
    // Each stage in a body of revolution must be turned back into the mesh.
    if (flow_.trace.body.Exists()) {
      return false;
    }
    Vec3 from = at_;
    Vec3 sum = slope;
    for (int stage = 1; stage <= 4; ++stage) {
      const double ahead = stage < 3 ? 0.5 * step : step;
      Vec3 target = at_ + (stage < 4 ? slope * ahead : sum * (step * (1.0 / 6)));
      Exit exit;
      if (!IsFinite(target) || !walker_.Walk(cursor_, from, target, exit)) {
        return false;
      }
      from = target;
      if (stage < 4) {
        slope = MotionAt(target, time_ + ahead);
        sum += slope * (stage < 3 ? 2.0 : 1.0);
      }
    }
    at_ = from;
    parcel_.where = cursor_.where;
    return true;
  }

  const Walker& walker_;
  const ParcelFlow& flow_;
  const VelocityEvaluator& field_;
  Parcel& parcel_;
  typename Walker::Cursor cursor_;
  Vec3 at_;
  double time_;
  double owedTime_;
  Deformation deformation_;
};

template <bool IsUnsteady, class Walker>
void StepWith(const Walker& walker, const ParcelFlow& flow, Span<Parcel> parcels, Span<const Index> chosen) {
  ForEachLong(
      "step parcels", chosen.Count(), 256, GYRE_LAMBDA(Index i) {
        if (Parcel& parcel = parcels[chosen[i]]; flow.CanStep(parcel)) {
          ParcelStepper<Walker, IsUnsteady>(walker, flow, parcel).Advance();
        }
      });
}

} // namespace

void StepInBlocks(const ParcelFlow& flow, Span<Parcel> parcels, Span<const Index> chosen) {
  if (chosen.Empty()) {
    return;
  }
  const bool isUnsteady = flow.earlierGradients.Data() != flow.laterGradients.Data();
  const auto stepWith = [&](const auto& walker) {
    if (isUnsteady) {
      StepWith<true>(walker, flow, parcels, chosen);
    } else {
      StepWith<false>(walker, flow, parcels, chosen);
    }
  };
  if (const std::optional<Lattice> lattice = FindLattice(flow.trace.locator); !lattice) {
    flow.meshLocator->WithWalker(stepWith);
  } else if (SquaredNorm(lattice->normal) > 0) {
    stepWith(LatticeWalker<2>{*lattice});
  } else {
    stepWith(LatticeWalker<3>{*lattice});
  }
}

} // namespace gyre::GYRE_BACKEND
