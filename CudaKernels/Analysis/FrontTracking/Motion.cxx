#include "Analysis/FrontTracking/Motion.h"

#include "Analysis/FrontTracking/Timed.h"
#include "Toolkit/Advection/AnalyticFlows.h"
#include "Toolkit/Surface/Curvature.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kStages = 4;
/// The classical Runge-Kutta method is stable for steps up to 2.78 over the largest eigenvalue, which is less
/// than twice the stiffness.
constexpr double kStableShare = 1.4;

/// The classical tableau: how far into the step the next stage lies, and this stage's weight in the result.
GYRE_HOST_FN double NextStageFraction(int stage) {
  return stage < 2 ? 0.5 : 1;
}
GYRE_HOST_FN double WeightOf(int stage) {
  return stage % 3 == 0 ? 1.0 / 6 : 1.0 / 3;
}

/// The normal speed a - b H, for the mean curvature H.
struct NormalSpeedLaw {
  double a;
  double b;
  /// The curvature of a stiffer point is scaled down, so that one bad triangle cannot set the step of the
  /// whole front.
  double maxStiffness;
  double dx;

  GYRE_FN double LimitedCurvature(const Curvature& at) const {
    const double limited = at.stiffness > maxStiffness ? at.mean * (maxStiffness / at.stiffness) : at.mean;
    return Max(-maxStiffness * dx / 4, Min(maxStiffness * dx / 4, limited));
  }

  /// A boundary point takes the curvature of the nearest inner points, weighted by inverse distance. Its own
  /// one-sided fit would be unstable.
  GYRE_FN double CurvatureNearBoundary(const TriangleMeshView& mesh, Span<const Curvature> curvatures,
                                       Index p) const {
    Vec<2> sum{};
    mesh.ForEachNeighbour(p, [&](Index q, Index) {
      if (mesh.HasValenceAbove(q, kMaxValence)) {
        return;
      }
      mesh.ForEachNeighbour(q, [&](Index r, Index) {
        if (mesh.HasValenceAbove(r, kMaxValence) || !mesh.IsOnBoundary(r)) {
          const double weight = Square(Square(dx * dx / SquaredNorm(mesh.points[r] - mesh.points[p])));
          sum += Vec<2>{LimitedCurvature(curvatures[r]), 1} * weight;
        }
      });
    });
    return sum[1] > 0 ? sum[0] / sum[1] : 0;
  }

  GYRE_FN Vec3 VelocityAt(const TriangleMeshView& mesh, Span<const Curvature> curvatures, Index p) const {
    double speed = a;
    if (b > 0) {
      speed -= b * (mesh.IsOnBoundary(p) ? CurvatureNearBoundary(mesh, curvatures, p)
                                         : LimitedCurvature(curvatures[p]));
    }
    const Vec3 velocity = curvatures[p].normal * speed;
    return IsFinite(velocity) ? velocity : Vec3{};
  }
};

/// Moves the points to the next stage, or after the last to the end of the step.
void TakeStage(const TriangleMeshView& mesh, const NormalSpeedLaw& law, Span<const Curvature> curvatures,
               int stage, double step, Span<Vec3> starts, Span<Vec3> sums) {
  // The points move while their neighbours are read, so those are read at the start of the step.
  TriangleMeshView before = mesh;
  before.points = starts;
  ForEach(
      "move along normals", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const Vec3 move = law.VelocityAt(before, curvatures, p) * step;
        sums[p] = (stage == 0 ? Vec3{} : sums[p]) + move * WeightOf(stage);
        mesh.points[p] = starts[p] + (stage + 1 == kStages ? sums[p] : move * NextStageFraction(stage));
      });
}

double StableStep(const NormalSpeedLaw& law, Span<const Curvature> curvatures) {
  if (law.b == 0) {
    return kInfinity;
  }
  const double stiffest = Reduce(
      "find the stiffest point", curvatures.Count(), 0.0,
      GYRE_LAMBDA(Index p) { return curvatures[p].stiffness; }, Maximum());
  return kStableShare / (law.b * std::min(stiffest, law.maxStiffness));
}

} // namespace

void MoveInTestField(Span<Vec3> points, const FrontOptions& options, double time, double duration) {
  constexpr int kCost = 8;
  const bool isShear = options.velocity == Velocity::Shear;
  Vec<kStages> spans;
  for (int stage = 0; stage < kStages; ++stage) {
    spans[stage] =
        duration *
        std::cos(kPi * (time + (stage == 0 ? 0 : NextStageFraction(stage - 1)) * duration) / options.period);
  }
  ForEachLong(
      "move in the test field", points.Count(), kCost, GYRE_LAMBDA(Index p) {
        Vec3 at = points[p];
        Vec3 sum{};
        GYRE_UNROLL
        for (int stage = 0; stage < kStages; ++stage) {
          const Vec3 move =
              (isShear ? ShearVelocity(at[0], at[1]) : DeformationVelocity(at[0], at[1], at[2])) *
              spans[stage];
          sum += move * WeightOf(stage);
          at = points[p] + move * NextStageFraction(stage);
        }
        points[p] += sum;
      });
}

double LongestNormalStep(const FrontOptions& options, double dx) {
  // Fronts that meet must not pass through each other between two remeshings.
  constexpr double kMoveInEdges = 0.2;
  constexpr double kDiffusionNumber = 0.5;
  return std::min(kMoveInEdges * dx / std::fabs(options.normalSpeed),
                  kDiffusionNumber * dx * dx / std::fabs(options.curvatureCoefficient));
}

void MoveAlongNormals(const TriangleMeshView& mesh, const FrontOptions& options, double dx, double duration,
                      FrontTimings& timings) {
  // Remeshing keeps the stiffness near a few over dx squared. Without it, edges may be far shorter than dx.
  const double maxStiffness = (options.remeshInterval > 0 ? 16 : 2000) / (dx * dx);
  const NormalSpeedLaw law{options.normalSpeed, options.curvatureCoefficient, maxStiffness, dx};
  Buffer<Vec3> sums(mesh.PointCount());
  for (double left = duration; left > 0 && mesh.PointCount() > 0;) {
    Buffer<Vec3> starts = Copy<Vec3>(mesh.points);
    double step = 0;
    for (int stage = 0; stage < kStages; ++stage) {
      Buffer<Curvature> curvatures;
      Timed(timings.geometry, [&] { curvatures = FitCurvatures(mesh, Stencil::OneAndAHalfRing); });
      Timed(timings.propagation, [&] {
        step = stage > 0 ? step : left / std::max(1.0, std::ceil(left / StableStep(law, curvatures.Read())));
        TakeStage(mesh, law, curvatures.Read(), stage, step, starts.Write(), sums.Write());
      });
    }
    left -= step;
  }
}

double StrainRatio(const TriangleMeshView& mesh, Span<const Vec3> before, double dx) {
  constexpr double kChangeOfEdge = 0.05;
  constexpr double kMoveInEdges = 0.5;
  const auto squaredAt = GYRE_LAMBDA(Index halfEdge) {
    const Index p = mesh.From(halfEdge);
    const Index q = mesh.To(halfEdge);
    const Vec3 moveOfP = mesh.points[p] - before[p];
    const Vec3 moveOfQ = mesh.points[q] - before[q];
    const double squaredLength = Max(dx * dx, SquaredNorm(before[p] - before[q]));
    return Min(SquaredNorm(moveOfP - moveOfQ) / (Square(kChangeOfEdge) * squaredLength),
               Max(SquaredNorm(moveOfP), SquaredNorm(moveOfQ)) / Square(kMoveInEdges * dx));
  };
  return std::sqrt(Reduce("measure the strain", mesh.corners.Count(), 0.0, squaredAt, Maximum()));
}

} // namespace gyre::GYRE_BACKEND
