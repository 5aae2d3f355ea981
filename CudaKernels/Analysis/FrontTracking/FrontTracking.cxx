#include "Analysis/FrontTracking/FrontTracking.h"

#include "Analysis/FrontTracking/ConcaveCreases.h"
#include "Analysis/FrontTracking/MeshFlow.h"
#include "Analysis/FrontTracking/Motion.h"
#include "Analysis/FrontTracking/Timed.h"
#include "Core/Math/EvenSteps.h"
#include "Toolkit/Fronts/FrontData.h"
#include "Toolkit/Fronts/Remesh/EdgeEditor.h"
#include "Toolkit/Fronts/Topology/Topology.h"
#include "Toolkit/Surface/Curvature.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr double kAreaOfUnitTriangle = 0.43301270189221932;

/// The automatic dx: long enough to leave a regular surface as it is, and short enough to resolve a coarse
/// one.
double ChooseEdgeLength(const TriangleMeshView& mesh, const FrontMeasures& measures) {
  constexpr double kOverUsualEdge = 1.5;
  constexpr double kEdgesAcross = 32;
  if (!(measures.area > 0)) {
    return 0;
  }
  const Box bounds = BoundsOf(mesh);
  return std::min(kOverUsualEdge * std::sqrt(measures.area / (measures.triangles * kAreaOfUnitTriangle)),
                  Norm(bounds.high - bounds.low) / kEdgesAcross);
}

/// Rounds down to one of four values in each octave, so that round-off seldom changes a step.
double QuantizedStep(double step) {
  int exponent = 0;
  const double mantissa = std::frexp(step, &exponent);
  return std::ldexp(std::floor(8 * mantissa) / 8, exponent);
}

/// The state of a front apart from its mesh.
struct FrontState {
  FrontOptions options;
  std::vector<AttributeColumns> columns;
  bool hasBoundary = false;
  double dx = 0;
  double time = 0;
  /// The step that the flow allowed last, and the next to try, which at most doubles.
  double allowedStep = kInfinity;
  double nextStep = kInfinity;
  double volumeFromDivergence = 0;
  /// The time step of the flow whose cells the points last lay in.
  double flowTime = kNotANumber;
  std::int64_t steps = 0;
  std::int64_t redistributions = 0;
  /// kNone before the first redistribution.
  int stepsSinceRedistribution = kNone;

  bool MovesAlongNormals() const { return options.normalSpeed != 0 || options.curvatureCoefficient != 0; }
  Spacing EdgeSpacing() const { return {dx, !MovesAlongNormals(), options.maxTriangles}; }
};

class DeviceFront : public Front {
public:
  DeviceFront(FrontMesh mesh, FrontState state, const FrontLog& log)
      : mesh_(std::move(mesh)), now_(std::move(state)), log_(log) {}

  std::unique_ptr<Front> Copy() override { return std::make_unique<DeviceFront>(mesh_.Copy(), now_, log_); }
  double Time() const override { return now_.time; }
  FrontLog TakeLog() override { return std::exchange(log_, {}); }

  void Advance(double stop, double until, const FlowInterval* flowInterval) override {
    while (now_.time < stop) {
      const double left = stop - now_.time;
      if (flowInterval != nullptr && left > kMaxStepsInFlow * now_.allowedStep) {
        throw Error(Text("At time ", now_.time,
                         " the flow at the front is too fast to follow: it would take over ", kMaxStepsInFlow,
                         " steps to reach time ", stop, ". Its top speed is ", MaxSpeedIn(*flowInterval),
                         ". If that is a fill value or a cell that has diverged, remove it with Threshold. ",
                         "Otherwise raise NumberOfFrames or EdgeLength."));
      }
      const double end = EndOfEvenStep(now_.time, stop, LongestStep());
      if (end > until) {
        return;
      }
      // The motion along the normals takes its own substeps within a longer step, and those count too.
      const double needed =
          std::round(left / std::min(LongestStep(), LongestNormalStep(now_.options, now_.dx)));
      if (!(end > now_.time) || needed > kMaxSteps) {
        throw Error(Text("The front would need ", needed, " steps to reach time ", stop,
                         ". Raise EdgeLength or TimeStep, or check the speeds and times."));
      }
      if (Step(end, flowInterval)) {
        now_.time = end;
        ++now_.steps;
        ++log_.steps;
        if (Remeshes() && ++now_.stepsSinceRedistribution >= now_.options.remeshInterval) {
          Settle(flowInterval);
        }
      }
    }
  }

  void Settle(const FlowInterval* flowInterval) override {
    constexpr int kRedistributionsBetweenSorts = 16;
    if (!Remeshes() || now_.stepsSinceRedistribution == 0) {
      return;
    }
    const FrontOptions& options = now_.options;
    const Spacing spacing = now_.EdgeSpacing();
    FrontTimings& timings = log_.timings;
    Timed(timings.remeshing, [&] {
      if (flowInterval != nullptr) {
        MarkOrigins(mesh_);
      }
      Remesh(mesh_, spacing);
    });
    // The first frame shows the input as it is, even if tangled. In a flow alone, only components that
    // overlap in the input can merge.
    const bool onlyMerges = options.topologyChanges == TopologyChanges::Auto && !MovesAlongNormals();
    if (options.topologyChanges != TopologyChanges::Off && now_.steps > 0 &&
        (!onlyMerges || now_.redistributions == 1)) {
      const TangleRules rules{static_cast<std::uint64_t>(now_.redistributions), MovesAlongNormals(),
                              flowInterval != nullptr ? mesh_.width - 1 : kNone, onlyMerges};
      Timed(timings.topology, [&] { Untangle(mesh_, spacing, rules); });
    }
    Timed(timings.remeshing, [&] {
      (now_.redistributions % kRedistributionsBetweenSorts == 0 ? Reorder : Compact)(mesh_);
      if (flowInterval != nullptr) {
        KeepInMesh(mesh_, *flowInterval->flow);
      }
    });
    ++now_.redistributions;
    now_.stepsSinceRedistribution = 0;
  }

  FrontMeasures Measure() override {
    FrontMeasures measures{};
    Timed(log_.timings.geometry, [&] { measures = MeasureFront(mesh_.View()); });
    measures.time = now_.time;
    measures.volumeFromDivergence = now_.volumeFromDivergence;
    return Ranks().OfFirstRank(measures);
  }

  FrontSurface Deliver(ScalarType type) override {
    Buffer<Curvature> curvatures;
    Timed(log_.timings.geometry, [&] { curvatures = EstimateCurvatures(mesh_.View(), Stencil::TwoRing); });
    FrontSurface surface = DeliverFront(mesh_, now_.columns, type);
    surface.curvatures = DeliverCurvatures(curvatures.Read(), type);
    return surface;
  }

private:
  static constexpr double kMaxSteps = 1e7;
  /// The limit on the steps to the next frame or time step. In that many a point passes tens of thousands of
  /// edges.
  static constexpr int kMaxStepsInFlow = 100000;

  bool Remeshes() const { return now_.options.remeshInterval > 0; }
  bool MovesAlongNormals() const { return now_.MovesAlongNormals(); }

  double LongestStep() const {
    // The test fields vary on lengths and times near 1, and the points take no smaller steps of their own
    // there.
    constexpr double kLongestInTestField = 0.01;
    const FrontOptions& options = now_.options;
    if (options.timeStep > 0) {
      return std::min(options.timeStep, now_.nextStep);
    }
    const bool isTestField = options.velocity == Velocity::Deformation || options.velocity == Velocity::Shear;
    return std::min({now_.nextStep, LongestNormalStep(options, now_.dx),
                     isTestField ? kLongestInTestField * std::min(1.0, options.period) : kInfinity});
  }

  /// One step, with Strang (1968) splitting where there is both a flow and a normal motion. Returns false,
  /// with the front as it was, if the flow strained it too much.
  bool Step(double end, const FlowInterval* flowInterval) {
    const double duration = end - now_.time;
    if (now_.options.velocity == Velocity::None) {
      FollowNormals(duration, flowInterval);
      return true;
    }
    const Span<Vec3> points = mesh_.View().points;
    const Buffer<Vec3> start = GYRE_BACKEND::Copy<Vec3>(points);
    FollowNormals(duration / 2, flowInterval);
    const Buffer<Vec3> halfway = GYRE_BACKEND::Copy<Vec3>(MovesAlongNormals() ? points : Span<Vec3>());
    bool isAccepted = true;
    Timed(log_.timings.propagation, [&] {
      const MoveReport move = FollowFlow(end, flowInterval);
      isAccepted =
          ControlStepSize(duration, move.isFinished, MovesAlongNormals() ? halfway.Read() : start.Read());
      now_.volumeFromDivergence += isAccepted ? move.volume : 0;
    });
    if (isAccepted) {
      FollowNormals(duration / 2, flowInterval);
    } else {
      CopyBytes(points.Data(), start.Read().Data(), points.Size() * sizeof(Vec3));
    }
    return isAccepted;
  }

  /// Step-size control. Sets the next step from this one's strain, and returns whether this one is accepted.
  bool ControlStepSize(double duration, bool isFinished, Span<const Vec3> before) {
    constexpr double kStrainOfUnfinished = 4;
    if (now_.options.timeStep > 0 && isFinished) {
      now_.allowedStep = kInfinity;
      now_.nextStep *= 2;
      return true;
    }
    const double measured =
        now_.options.timeStep > 0 ? 0 : Ranks().Max(StrainRatio(mesh_.View(), before, now_.dx));
    const double strain = std::max(measured, isFinished ? 0 : kStrainOfUnfinished);
    const bool isAccepted = strain <= 2;
    now_.allowedStep = strain > 0 ? QuantizedStep(duration / strain) : kInfinity;
    now_.nextStep = std::min(
        now_.allowedStep,
        2 * (isAccepted && std::isfinite(now_.nextStep) ? std::max(now_.nextStep, duration) : duration));
    return isAccepted;
  }

  MoveReport FollowFlow(double end, const FlowInterval* flowInterval) {
    if (flowInterval == nullptr) {
      MoveInTestField(mesh_.View().points, now_.options, now_.time, end - now_.time);
      // These fields have no divergence.
      return {true, 0, 0};
    }
    FlowInterval step = *flowInterval;
    step.interval.endTime = end;
    const bool isSameMesh =
        std::exchange(now_.flowTime, step.interval.earlierTime) == step.interval.earlierTime;
    const MoveReport move = AdvectFront(
        mesh_, step, now_.time,
        {now_.options.crossesSeams, isSameMesh, now_.hasBoundary, static_cast<std::uint64_t>(now_.steps)});
    if (now_.steps == 0) {
      log_.outside = move.outside;
      log_.pointsThen = mesh_.surface.pointCount;
    }
    return move;
  }

  void FollowNormals(double duration, const FlowInterval* flowInterval) {
    if (!MovesAlongNormals()) {
      return;
    }
    if (flowInterval != nullptr) {
      MarkOrigins(mesh_);
    }
    MoveAlongNormals(mesh_.View(), now_.options, now_.dx, duration, log_.timings);
    if (now_.hasBoundary && now_.options.normalSpeed != 0 && Remeshes()) {
      Timed(log_.timings.topology, [&] {
        RoundConcaveCreases(mesh_.View(), std::copysign(1.0, now_.options.normalSpeed), now_.dx);
      });
    }
    if (flowInterval != nullptr) {
      Timed(log_.timings.propagation, [&] { KeepInMesh(mesh_, *flowInterval->flow); });
    }
  }

  FrontMesh mesh_;
  FrontState now_;
  FrontLog log_;
};

std::unique_ptr<Front> Start(DeviceMesh& surface, const std::vector<CarriedField>& carried,
                             const FrontOptions& options) {
  FrontState state{options};
  state.time = options.startTime;
  FrontMesh front = LoadFront(surface, carried, options.velocity == Velocity::Flow ? kMeshFlowColumns : 0,
                              options.maxTriangles, state.columns);
  if (options.remeshInterval > 0) {
    // From here on, nothing depends on how the input was numbered or divided.
    Reorder(front);
  }
  const FrontMeasures measures = MeasureFront(front.View());
  const double automatic = Ranks().Max(ChooseEdgeLength(front.View(), measures));
  if (automatic == 0) {
    return nullptr;
  }
  state.dx = options.edgeLength > 0 ? options.edgeLength : automatic;
  const double fewest = measures.area / (kAreaOfUnitTriangle * state.dx * state.dx);
  RequireTriangles(options.remeshInterval > 0 ? fewest : measures.triangles, options.maxTriangles);
  state.hasBoundary = CountBoundaryEdges(front.View()) > 0;
  FrontLog log;
  if (options.remeshInterval > 0) {
    Timed(log.timings.remeshing, [&] { MergeSlivers(front, state.EdgeSpacing()); });
  }
  OrientCavities(front.View(), std::min(state.dx, automatic));
  return std::make_unique<DeviceFront>(std::move(front), std::move(state), log);
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
std::unique_ptr<gyre::Front>
gyre::StartFrontOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& surface, const std::vector<CarriedField>& carried,
                                                    const FrontOptions& options) {
  return GYRE_BACKEND::Start(GYRE_BACKEND::DeviceMesh::From(surface), carried, options);
}
