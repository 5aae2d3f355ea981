#include "Toolkit/Advection/PathSegments.h"

#include "Core/Math/Morton.h"
#include "Mesh/Locate/Folding.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Walker>
void Advance(const Walker& walker, const TraceRules& rules, Span<ParticleState> particles,
             Span<const Index> chosen, PathSampleRoom scratch, Span<Stretch> stretches) {
  const auto room = static_cast<Index>(scratch.pathSamples.Size() / chosen.Size());
  const auto advance = GYRE_LAMBDA(Index i) {
    ParticleState& particle = particles[chosen[i]];
    Slope slopes[kMaxStages];
    const Index firstPoint = particle.state.points;
    const Index row = i * room;
    const PathSampleRoom own{scratch.pathSamples.Slice(row, room), scratch.placements.Empty()
                                                                       ? Span<Placement>()
                                                                       : scratch.placements.Slice(row, room)};
    const Index count = Tracer<Walker>(walker, rules, particle, slopes, own).Advance();
    stretches[i] = {particle.owner.rank, particle.owner.id, firstPoint, count, row};
  };
  ForEachLong("trace lines", chosen.Count(), 8 * room, advance);
}

/// Moves the footprints out of the scratch, and closes the gaps between the stretches.
void Pack(PathSampleRoom scratch, PathSegment& segment) {
  const Span<Stretch> stretches = segment.stretches.Write();
  Index total = 0;
  const Buffer<Index> rowBuffer = OffsetsFromCounts(
      "count footprints", stretches.Count(), GYRE_LAMBDA(Index i) { return stretches[i].count; }, total);
  segment.pathSamples = Buffer<PathSample>(total);
  segment.placements = Buffer<Placement>(scratch.placements.Empty() ? 0 : total);
  const Span<Placement> placements = segment.placements.Write();
  const Span<const Index> rows = rowBuffer.Read();
  const Span<PathSample> packed = segment.pathSamples.Write();
  const Index room = segment.longest;
  segment.ForEachPathSample(
      "pack footprints", GYRE_LAMBDA(const Stretch& stretch, Index k) {
        const Index row = rows[stretch.row / room] + k;
        packed[row] = scratch.pathSamples[stretch.row + k];
        if (!placements.Empty()) {
          placements[row] = scratch.placements[stretch.row + k];
        }
      });
  ForEach(
      "pack stretches", stretches.Count(), GYRE_LAMBDA(Index i) { stretches[i].row = rows[i]; });
}

} // namespace

TraceRules MakeRules(const DeviceFlow& flow, const TraceOptions& options) {
  // Of the top speed.
  constexpr double kStagnantShare = 1e-12;
  const MeshLocator& meshLocator = flow.Ground();
  const BoundaryModel& boundaries = meshLocator.Boundaries();
  const DeviceFlow& later = options.interval ? DeviceFlow::From(*options.interval->later) : flow;
  return {{flow.Velocity(), later.Velocity(), TimeBlend::Of(options.interval), later.SolidWalls(),
           boundaries.revolution.form == Revolution::Form::Meridional},
          meshLocator.Locate(),
          meshLocator.ForeignBounds(),
          TableauOf(options.steps.integrator),
          options.steps,
          options.steps.maxError * Norm(meshLocator.Bounds().high - meshLocator.Bounds().low),
          options.terminalSpeed > 0 ? options.terminalSpeed : kStagnantShare * flow.ProperSpeed(),
          options.gapTolerance,
          Ranks().Rank(),
          options.crossesSeams,
          options.onlyEnds,
          !boundaries.couplings.empty() || boundaries.revolution.Exists(),
          options.wraps,
          boundaries.revolution};
}

void FoldStarts(const MeshLocator& meshLocator, const TraceRules& rules, Span<ParticleState> particles) {
  if (!meshLocator.Boundaries().Repeats()) {
    return;
  }
  const Buffer<Vec3> starts = Tabulate<Vec3>(
      "list starts", particles.Count(), GYRE_LAMBDA(Index i) { return particles[i].probe.point; });
  const Buffer<Rigid> foldBuffer = FoldIntoMesh(meshLocator, starts.Read(), !rules.wraps);
  const Span<const Rigid> folds = foldBuffer.Read();
  ForEach(
      "fold starts", particles.Count(), GYRE_LAMBDA(Index i) {
        particles[i].probe.point = folds[i](particles[i].probe.point);
        particles[i].passage.placement.toWorld = folds[i].Inverted();
      });
}

Buffer<Index> ListUnderWay(Span<const ParticleState> particles, const Box& bounds) {
  constexpr Index kWorthSorting = 1024;
  constexpr int kBitsPerAxis = 8;
  Buffer<Index> listed = Select(
      "list lines under way", particles.Count(),
      GYRE_LAMBDA(Index i) { return particles[i].state.IsUnderWay(); });
  if (listed.Count() < kWorthSorting) {
    return listed;
  }
  const MortonCurve curve(bounds, kBitsPerAxis);
  const auto placeOnCurve = GYRE_LAMBDA(Index i) {
    return curve.KeyOf(particles[i].state.at);
  };
  return SortBy(listed.Read(), curve.Bits(), placeOnCurve).items;
}

PathSegment RunSegment(const MeshLocator& meshLocator, const TraceRules& rules, Span<ParticleState> particles,
                       Span<const Index> chosen, Span<PathSample> scratch) {
  PathSegment segment{
      Buffer<Stretch>(chosen.Size()), {}, {}, static_cast<Index>(scratch.Size() / chosen.Size())};
  Buffer<Placement> placements(meshLocator.Boundaries().Repeats() ? scratch.Size() : 0);
  const PathSampleRoom room{scratch, placements.Write()};
  meshLocator.WithWalker([&](const auto& walker) {
    Advance(walker, rules, particles, chosen, room, segment.stretches.Write());
  });
  Pack(room, segment);
  return segment;
}

} // namespace gyre::GYRE_BACKEND
