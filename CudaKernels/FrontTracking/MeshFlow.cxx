#include "FrontTracking/MeshFlow.h"

#include "Streamlines/Carry.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct FlowLabels {
  Vec3 origin;
  double cell;
  double piece;
  /// One more than the rank that has the cell, so that zero is none.
  double holder;
  double isStopped;
};
static_assert(sizeof(FlowLabels) == kMeshFlowColumns * sizeof(double));

GYRE_FN FlowLabels& LabelsOf(const RidersView& riders, Index p) {
  return reinterpret_cast<FlowLabels&>(riders.At(p, riders.width - kMeshFlowColumns));
}

} // namespace

Index FollowMeshFlow(FrontMesh& front, const Spell& spell, double time, bool crossesSeams, bool isSameMesh) {
  constexpr double kStepInCells = 0.25;
  const Span<Vec3> points = front.View().points;
  const RidersView riders = front.Riders();
  Buffer<Cargo> cargoBuffer = Tabulate<Cargo>(
      "load points", points.Count(), GYRE_LAMBDA(Index p) {
        const FlowLabels& labels = LabelsOf(riders, p);
        const bool isKnown = isSameMesh && MaxAbs(points[p] - labels.origin) == 0;
        return Cargo{points[p],
                     {static_cast<Index>(labels.cell), static_cast<Index>(labels.piece)},
                     isKnown ? static_cast<Index>(labels.holder) - 1 : kNone,
                     0};
      });
  const Span<Cargo> cargo = cargoBuffer.Write();
  TraceOptions options;
  options.steps = {Integrator::RungeKutta4, StepUnit::CellLength, kStepInCells};
  options.steps.mostSteps = kMaxIndex;
  options.interval = spell.interval;
  options.crossesSeams = crossesSeams;
  Carry(*spell.flow, cargo, time, options);
  ForEach(
      "unload points", points.Count(), GYRE_LAMBDA(Index p) {
        const Cargo& item = cargo[p];
        points[p] = item.position;
        LabelsOf(riders, p) = {item.position, 1.0 * item.spot.cell, 1.0 * item.spot.piece, item.rank + 1.0,
                               static_cast<Reason>(item.reason) == Reason::Length ? 0.0 : 1.0};
      });
  return CountIf(
      "count points outside", cargo.Count(), GYRE_LAMBDA(Index p) { return cargo[p].rank == kNone; });
}

void MarkOrigins(FrontMesh& front) {
  const Span<const Vec3> points = front.View().points;
  const RidersView riders = front.Riders();
  ForEach(
      "mark origins", points.Count(), GYRE_LAMBDA(Index p) {
        FlowLabels& labels = LabelsOf(riders, p);
        labels.holder = MaxAbs(points[p] - labels.origin) == 0 ? labels.holder : 0;
        labels.origin = points[p];
      });
}

void KeepInMesh(FrontMesh& front, const LoadedFlow& flow) {
  const RidersView riders = front.Riders();
  const Buffer<Vec3> origins = Tabulate<Vec3>(
      "read origins", front.surface.pointCount, GYRE_LAMBDA(Index p) { return LabelsOf(riders, p).origin; });
  Confine(flow, origins.Read(), front.View().points);
}

} // namespace gyre::GYRE_BACKEND
