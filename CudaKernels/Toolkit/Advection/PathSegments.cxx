#include "Toolkit/Advection/PathSegments.h"

#include "Core/Exec/Launch/ForEachDivergent.h"
#include "Core/Math/Morton.h"
#include "Mesh/Locate/Folding.h"
#include "Toolkit/Advection/Steppers/InnerStepper.h"
#include "Toolkit/Advection/Steppers/Tracer.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Some lines, and the room for their new samples.
struct Batch {
  Span<ParticleState> particles;
  Span<const Index> chosen;
  Span<PathFragment> fragments;
  SampleStorage scratch;
  Index room;
  int stepsInLaunch;

  GYRE_FN ParticleState& ParticleAt(Index slot) const { return particles[chosen[slot]]; }
  GYRE_FN SampleStorage RoomLeftAt(Index slot) const {
    return scratch.Slice(fragments[slot].row + fragments[slot].count, room - fragments[slot].count);
  }
};

/// Returns all slots.
Buffer<Index> StartFragments(const Batch& batch) {
  return Tabulate<Index>(
      "start fragments", batch.chosen.Count(), GYRE_LAMBDA(Index slot) {
        const ParticleState& particle = batch.ParticleAt(slot);
        batch.fragments[slot] = {particle.owner.rank, particle.owner.id, particle.state.points, 0,
                                 slot * batch.room};
        return slot;
      });
}

template <class Walker>
void Trace(const Walker& walker, const TraceParameters& params, const Batch& batch, Span<const Index> slots) {
  const auto advance = GYRE_LAMBDA(Index i) {
    Slope slopes[kMaxStages];
    const Index slot = slots[i];
    batch.fragments[slot].count +=
        Tracer<Walker>(walker, params, batch.ParticleAt(slot), slopes, batch.RoomLeftAt(slot))
            .Advance(batch.stepsInLaunch);
  };
  ForEachDivergent("trace lines", slots.Count(), kCostOfStep * batch.stepsInLaunch, advance);
}

template <class Walker, class Real = typename Walker::Real>
void StepInside(const Walker& walker, const TraceParameters& params, Span<const Vec<3, Real>> earlier,
                Span<const Vec<3, Real>> later, const Batch& batch, Span<const Index> slots) {
  // The square of a slower speed would lose digits in a float.
  constexpr double kSlowest = kIsSingle<Walker> ? 1e-15 : 0;
  const bool isSteady = params.velocity.blend.perTime == 0;
  const InnerParameters<Real> inner{
      TableauOf<Real>(params.steps.integrator),
      earlier,
      later,
      static_cast<Real>(params.velocity.blend.perTime),
      static_cast<Real>(params.maxError),
      static_cast<Real>(std::max(kSlowest, isSteady ? 1.001 * params.terminalSpeed : 0))};
  const auto advance = GYRE_LAMBDA(Index i) {
    const Index slot = slots[i];
    Vec<4, Real> slopes[kMaxStages];
    batch.fragments[slot].count +=
        InnerStepper<Walker>(walker, params, inner, batch.ParticleAt(slot), slopes, batch.RoomLeftAt(slot))
            .Advance(batch.stepsInLaunch);
  };
  ForEachDivergent("step inside blocks", slots.Count(), kCostOfStep * batch.stepsInLaunch, advance);
}

void StepInside(const MeshLocator& meshLocator, const TraceParameters& params, const Batch& batch,
                Span<const Index> slots) {
  if (const SingleFlow& single = params.single; single.mesh != nullptr) {
    single.mesh->WithWalker(meshLocator, [&](const auto& walker) {
      StepInside(walker, params, single.earlier, single.later, batch, slots);
    });
    return;
  }
  meshLocator.WithWalker([&](const auto& walker) {
    using Walker = std::decay_t<decltype(walker)>;
    if constexpr (!std::is_same_v<Walker, SurfaceWalker>) {
      StepInside(InDouble<Walker>{walker}, params, params.velocity.earlier, params.velocity.later, batch,
                 slots);
    }
  });
}

enum class Turn : std::uint8_t { Inner, Tracer, Either };

/// The slots that have room left, and whose line goes on in this kernel.
Buffer<Index> KeepGoing(const Batch& batch, Span<const Index> slots, Turn turn) {
  return KeepIf(
      "hand over lines", slots, GYRE_LAMBDA(Index slot) {
        const IntegratorState& state = batch.ParticleAt(slot).state;
        return state.IsUnderWay() && batch.fragments[slot].count < batch.room &&
               (turn == Turn::Either || state.AwaitsInnerSteps() == (turn == Turn::Inner));
      });
}

void Advance(const MeshLocator& meshLocator, const TraceParameters& params, Batch batch) {
  // A launch lasts as long as its slowest line, and lines that end leave gaps in their warps. So while there
  // are many, a GPU takes them in short launches.
  constexpr Index kMany = 1024;
  constexpr int kStepsOfMany = 64;
  // Most lines that are handed over soon end or go back, and the rest then have a warp each.
  constexpr int kStepsHandedOver = 16;
  for (Buffer<Index> slots = StartFragments(batch); !slots.Empty();
       slots = KeepGoing(batch, slots.Read(), Turn::Either)) {
    batch.stepsInLaunch = kOnGpu && slots.Count() > kMany ? kStepsOfMany : kStepsInLaunch;
    Buffer<Index> handedOver;
    if (params.hasInnerSteps) {
      StepInside(meshLocator, params, batch, KeepGoing(batch, slots.Read(), Turn::Inner).Read());
      handedOver = KeepGoing(batch, slots.Read(), Turn::Tracer);
      batch.stepsInLaunch = kOnGpu ? kStepsHandedOver : kStepsInLaunch;
    }
    meshLocator.WithWalker([&](const auto& walker) {
      Trace(walker, params, batch, (params.hasInnerSteps ? handedOver : slots).Read());
    });
  }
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
  const Locator& locator = meshLocator.Locate();
  const TimeLevels levels(flow, options.interval);
  return {{levels.earlier.Velocity(), levels.later.Velocity(), levels.blend, levels.later.SolidWalls(),
           boundaries.revolution.form == Revolution::Form::Meridional, options.isBackward ? -1.0 : 1.0},
          locator,
          meshLocator.ForeignBounds(),
          TableauOf<double>(options.steps.integrator),
          options.steps,
          options.steps.maxError * Norm(meshLocator.Bounds().high - meshLocator.Bounds().low),
          options.terminalSpeed > 0 ? options.terminalSpeed : kStagnantFraction * flow.MaxValidSpeed(),
          options.gapTolerance,
          Ranks().Rank(),
          options.crossesSeams,
          options.onlyEnds,
          !boundaries.couplings.empty() || boundaries.revolution.Exists(),
          options.wraps,
          boundaries.revolution,
          !boundaries.revolution.Exists() && !meshLocator.WalksOnSurface(),
          {levels.SplitCoordinates(), levels.earlier.SingleVelocity(), levels.later.SingleVelocity()}};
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
  Advance(meshLocator, params,
          {particles, chosen, segment.fragments.Write(), room, segment.longest, kStepsInLaunch});
  Pack(room, segment);
  return segment;
}

} // namespace gyre::GYRE_BACKEND
