#include "Toolkit/Advection/PathSegments.h"

#include "Core/Math/Morton.h"
#include "Mesh/Locate/Folding.h"
#include "Toolkit/Advection/Tracer.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Walker>
void Advance(const Walker& walker, const TraceParameters& params, Span<ParticleState> particles,
             Span<const Index> chosen, SampleStorage scratch, Span<PathFragment> fragments) {
  const auto room = static_cast<Index>(scratch.pathSamples.Size() / chosen.Size());
  const auto advance = GYRE_LAMBDA(Index i) {
    ParticleState& particle = particles[chosen[i]];
    Slope slopes[kMaxStages];
    const Index firstPoint = particle.state.points;
    const Index row = i * room;
    const SampleStorage own{scratch.pathSamples.Slice(row, room), scratch.placements.Empty()
                                                                      ? Span<Placement>()
                                                                      : scratch.placements.Slice(row, room)};
    const Index count = Tracer<Walker>(walker, params, particle, slopes, own).Advance();
    fragments[i] = {particle.owner.rank, particle.owner.id, firstPoint, count, row};
  };
  ForEachLong("trace lines", chosen.Count(), 8 * room, advance);
}

/// Moves the samples out of the scratch, and closes the gaps between the fragments.
void Pack(SampleStorage scratch, PathSegment& segment) {
  const Span<PathFragment> fragments = segment.fragments.Write();
  Index total = 0;
  const Buffer<Index> rowBuffer = OffsetsFromCounts(
      "count samples", fragments.Count(), GYRE_LAMBDA(Index i) { return fragments[i].count; }, total);
  segment.pathSamples = Buffer<PathSample>(total);
  segment.placements = Buffer<Placement>(scratch.placements.Empty() ? 0 : total);
  const Span<Placement> placements = segment.placements.Write();
  const Span<const Index> rows = rowBuffer.Read();
  const Span<PathSample> packed = segment.pathSamples.Write();
  const Index room = segment.longest;
  segment.ForEachPathSample(
      "pack samples", GYRE_LAMBDA(const PathFragment& fragment, Index k) {
        const Index row = rows[fragment.row / room] + k;
        packed[row] = scratch.pathSamples[fragment.row + k];
        if (!placements.Empty()) {
          placements[row] = scratch.placements[fragment.row + k];
        }
      });
  ForEach(
      "pack fragments", fragments.Count(), GYRE_LAMBDA(Index i) { fragments[i].row = rows[i]; });
}

} // namespace

TraceParameters MakeTraceParameters(const DeviceFlow& flow, const TraceOptions& options) {
  // The default terminal speed, as a fraction of the flow's greatest speed.
  constexpr double kStagnantFraction = 1e-12;
  const MeshLocator& meshLocator = flow.CellLocator();
  const BoundaryModel& boundaries = meshLocator.Boundaries();
  const TimeLevels levels(flow, options.interval);
  return {{levels.earlier.Velocity(), levels.later.Velocity(), levels.blend, levels.later.SolidWalls(),
           boundaries.revolution.form == Revolution::Form::Meridional, options.isBackward ? -1.0 : 1.0},
          meshLocator.Locate(),
          meshLocator.ForeignBounds(),
          TableauOf(options.steps.integrator),
          options.steps,
          options.steps.maxError * Norm(meshLocator.Bounds().high - meshLocator.Bounds().low),
          options.terminalSpeed > 0 ? options.terminalSpeed : kStagnantFraction * flow.MaxValidSpeed(),
          options.gapTolerance,
          Ranks().Rank(),
          options.crossesSeams,
          options.onlyEnds,
          !boundaries.couplings.empty() || boundaries.revolution.Exists(),
          options.wraps,
          boundaries.revolution};
}

void FoldStarts(const MeshLocator& meshLocator, const TraceParameters& params,
                Span<ParticleState> particles) {
  if (!meshLocator.Boundaries().Repeats()) {
    return;
  }
  const Buffer<Vec3> starts = Tabulate<Vec3>(
      "list starts", particles.Count(), GYRE_LAMBDA(Index i) { return particles[i].probe.point; });
  const Buffer<Rigid> foldBuffer = FoldIntoMesh(meshLocator, starts.Read(), !params.wraps);
  const Span<const Rigid> folds = foldBuffer.Read();
  ForEach(
      "fold starts", particles.Count(), GYRE_LAMBDA(Index i) {
        particles[i].probe.point = folds[i](particles[i].probe.point);
        particles[i].couplingState.placement.toWorld = folds[i].Inverted();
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

PathSegment RunSegment(const MeshLocator& meshLocator, const TraceParameters& params,
                       Span<ParticleState> particles, Span<const Index> chosen, Span<PathSample> scratch) {
  PathSegment segment{
      Buffer<PathFragment>(chosen.Size()), {}, {}, static_cast<Index>(scratch.Size() / chosen.Size())};
  Buffer<Placement> placements(meshLocator.Boundaries().Repeats() ? scratch.Size() : 0);
  const SampleStorage room{scratch, placements.Write()};
  meshLocator.WithWalker([&](const auto& walker) {
    Advance(walker, params, particles, chosen, room, segment.fragments.Write());
  });
  Pack(room, segment);
  return segment;
}

} // namespace gyre::GYRE_BACKEND
