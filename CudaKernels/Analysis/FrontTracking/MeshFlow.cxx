#include "Analysis/FrontTracking/MeshFlow.h"

#include "Core/Math/Hash.h"
#include "Toolkit/Advection/Advect.h"
#include "Toolkit/Advection/DeviceFlow.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct FlowLabels {
  Vec3 origin;
  double cell;
  double piece;
  /// One more than the rank that has the cell, so that zero is none.
  double ownerRank;
  double isStopped;
};
static_assert(sizeof(FlowLabels) == kMeshFlowColumns * sizeof(double));

GYRE_FN FlowLabels& LabelsOf(const PointAttributesView& attributes, Index p) {
  return reinterpret_cast<FlowLabels&>(attributes.At(p, attributes.width - kMeshFlowColumns));
}

GYRE_FN Vec3 CentroidOf(const Triangle& triangle) {
  return triangle[0] + (triangle[1] - triangle[0] + (triangle[2] - triangle[0])) / 3;
}

/// Stratified sampling: one triangle at random from each run of consecutive triangles.
struct FluxSamples {
  static constexpr Index kMaxCount = 2048;
  Index triangleCount;
  Index count;
  std::uint64_t seed;

  GYRE_FN Index FirstOf(Index i) const { return static_cast<Index>(std::int64_t{i} * triangleCount / count); }
  GYRE_FN Index WeightOf(Index i) const { return FirstOf(i + 1) - FirstOf(i); }
  GYRE_FN Index TriangleOf(Index i) const {
    return FirstOf(i) + static_cast<Index>(Scramble(seed * kMaxCount + i) % WeightOf(i));
  }
};

/// The flux through the closed components, by the cubature on a triangle's corners and centroid, which is
/// exact for quadratics. The corners alone would give the volume that the flat triangles sweep, with all its
/// error. `tracers` holds the moved points, and then the moved centroids of the sampled triangles.
double VolumeOfFlux(const TriangleMeshView& before, Span<const Particle> tracers, const FluxSamples& samples,
                    bool hasBoundary) {
  const std::optional<Components> components = hasBoundary ? std::optional(Components(before)) : std::nullopt;
  const Span<const Index> roots = components ? components->roots.Read() : Span<const Index>();
  const Span<const std::uint8_t> isOpen = components ? components->isOpen.Read() : Span<const std::uint8_t>();
  const auto volumeAt = GYRE_LAMBDA(Index i) {
    const Index sample = i - samples.triangleCount;
    const Index halfEdge = 3 * (sample < 0 ? i : samples.TriangleOf(sample));
    if (!isOpen.Empty() && isOpen[roots[before.From(halfEdge)]] != 0) {
      return 0.0;
    }
    const Triangle start = before.TriangleAt(halfEdge);
    const Triangle end{{tracers[before.From(halfEdge)].position, tracers[before.To(halfEdge)].position,
                        tracers[before.Apex(halfEdge)].position}};
    if (sample >= 0) {
      const Vec3 bulge = tracers[before.PointCount() + sample].position - CentroidOf(end);
      return 0.75 * Dot(bulge, NormalOf(end)) / 2 * samples.WeightOf(sample);
    }
    // Simpson's rule in time, which is exact for straight moves.
    const Triangle moves = end - start;
    const Vec3 normals = NormalOf(start) + NormalOf(start + moves * 0.5) * 4.0 + NormalOf(end);
    return Dot(moves[0] + moves[1] + moves[2], normals) / 36;
  };
  return Reduce("measure the flux", samples.triangleCount + samples.count, 0.0, volumeAt, Plus());
}

} // namespace

MoveReport AdvectFront(FrontMesh& front, const FlowInterval& flowInterval, double time,
                       const MoveOptions& options) {
  constexpr double kStepInCells = 0.25;
  // Beside a huge velocity a point's steps make no progress, and only this limit ends them.
  constexpr Index kMaxSteps = 256;
  const TriangleMeshView mesh = front.View();
  const Span<Vec3> points = mesh.points;
  const PointAttributesView attributes = front.PointAttributes();
  const bool isSameMesh = options.isSameMesh;
  const FluxSamples samples{mesh.TriangleCount(), std::min(mesh.TriangleCount(), FluxSamples::kMaxCount),
                            options.seed};
  Buffer<Particle> tracerBuffer = Tabulate<Particle>(
      "load points", points.Count() + samples.count, GYRE_LAMBDA(Index p) {
        if (p >= points.Count()) {
          return Particle{
              CentroidOf(mesh.TriangleAt(3 * samples.TriangleOf(p - points.Count()))), {}, kNone, 0};
        }
        const FlowLabels& labels = LabelsOf(attributes, p);
        const bool isKnown = isSameMesh && MaxAbs(points[p] - labels.origin) == 0;
        return Particle{points[p],
                        {static_cast<Index>(labels.cell), static_cast<Index>(labels.piece)},
                        isKnown ? static_cast<Index>(labels.ownerRank) - 1 : kNone,
                        0};
      });
  const Span<Particle> tracers = tracerBuffer.Write();
  TraceOptions tracing;
  tracing.steps = {Integrator::RungeKutta4, StepUnit::CellLength, kStepInCells};
  tracing.steps.maxSteps = kMaxSteps;
  tracing.interval = flowInterval.interval;
  tracing.crossesSeams = options.crossesSeams;
  Advect(*flowInterval.flow, tracers, time, tracing);
  const auto failuresAt = GYRE_LAMBDA(Index p) {
    return Vec<2>{static_cast<Reason>(tracers[p].reason) == Reason::Steps ? 1.0 : 0.0,
                  p < points.Count() && tracers[p].rank == kNone ? 1.0 : 0.0};
  };
  const Vec<2> failures = Reduce("count failed points", tracers.Count(), Vec<2>{}, failuresAt, Plus());
  const MoveReport report{!Ranks().Any(failures[0] > 0), static_cast<Index>(failures[1]),
                          VolumeOfFlux(mesh, tracers, samples, options.hasBoundary)};
  ForEach(
      "unload points", points.Count(), GYRE_LAMBDA(Index p) {
        const Particle& item = tracers[p];
        points[p] = item.position;
        LabelsOf(attributes, p) = {item.position, 1.0 * item.where.cell, 1.0 * item.where.piece,
                                   item.rank + 1.0,
                                   static_cast<Reason>(item.reason) == Reason::Length ? 0.0 : 1.0};
      });
  return report;
}

double MaxSpeedIn(const FlowInterval& flowInterval) {
  const TimeLevels levels(DeviceFlow::From(*flowInterval.flow), flowInterval.interval);
  return std::max(levels.earlier.MaxSpeed(), levels.later.MaxSpeed());
}

void MarkOrigins(FrontMesh& front) {
  const Span<const Vec3> points = front.View().points;
  const PointAttributesView attributes = front.PointAttributes();
  ForEach(
      "mark origins", points.Count(), GYRE_LAMBDA(Index p) {
        FlowLabels& labels = LabelsOf(attributes, p);
        labels.ownerRank = MaxAbs(points[p] - labels.origin) == 0 ? labels.ownerRank : 0;
        labels.origin = points[p];
      });
}

void KeepInMesh(FrontMesh& front, const LoadedFlow& flow) {
  const PointAttributesView attributes = front.PointAttributes();
  const Buffer<Vec3> origins = Tabulate<Vec3>(
      "read origins", front.surface.pointCount,
      GYRE_LAMBDA(Index p) { return LabelsOf(attributes, p).origin; });
  ClampToMesh(flow, origins.Read(), front.View().points);
}

} // namespace gyre::GYRE_BACKEND
