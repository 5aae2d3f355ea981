#include "Core/Exec/Error.h"
#include "Properties/FrontTracking.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Filters/Core/VelocityReader.h"
#include "Runtime/Output/SurfaceOutput.h"
#include "Runtime/Policy/FrontPolicy.h"

#include <algorithm>

namespace gyre {
namespace {

/// Moves a surface by dx/dt = u + n (a - b H), from StartTime to the time that is asked for. Input 1 is an
/// optional flow, and output 1 a table of the front's measures at each frame so far. When only the time has
/// moved on since the last update, it goes on from there.
class FrontTrackingFilter : public Described<MeshFilter, FrontTrackingProperties> {
  static constexpr int kFlowPort = 1;

  struct Stepper {
    FrontTimeStepper state;
    TimeSteps flowSteps;
    std::vector<CarriedArray> carried;
    Version version;
    int gpuIndex;
  };

  int FieldPort() const override { return kFlowPort; }

  bool HasFlow(const Pipeline& pipeline) const {
    return properties.velocity == FrontTrackingProperties::Velocity::Flow &&
           pipeline.Connections(kFlowPort) > 0;
  }

  TimeSteps StepsOfFlow(const Pipeline& pipeline) const {
    return HasFlow(pipeline) ? pipeline.StepsOf(kFlowPort) : TimeSteps();
  }

  Frames ChooseFrames(const Pipeline& pipeline) const {
    return ScheduleFrom(properties).FramesFor(StepsOfFlow(pipeline));
  }

  OutputPlan PlanOutputs(const Pipeline& pipeline) const override {
    OutputPlan plan;
    plan.Offer(ChooseFrames(pipeline));
    return plan;
  }

  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override {
    // Both inputs may come from one reader, which can be at only one time.
    const bool keepsTime = pipeline.AskedTime() && StepsOfFlow(pipeline).IsUnsteady();
    for (const int port : {0, kFlowPort}) {
      plans[port].wants_whole_extent = 1;
      plans[port].time = keepsTime ? plans[port].time : properties.startTime;
    }
  }

  /// The cost of all frames, whichever is asked for, so that Auto keeps to the device that has the front.
  double EstimateCoreSeconds(Pipeline& pipeline) override {
    constexpr double kUsualSeconds = 20;
    return kUsualSeconds + MeshFilter::EstimateCoreSeconds(pipeline) * properties.numberOfFrames;
  }

  double ChooseTime(const Pipeline& pipeline) const {
    const Frames frames = ChooseFrames(pipeline);
    const double asked = std::max(pipeline.AskedTime().value_or(frames.start), frames.start);
    RequireFinite("The time", asked);
    return ScheduleFrom(properties).TimeToShow(frames, asked);
  }

  /// Null where the input has no surface.
  std::unique_ptr<Stepper> Start(Pipeline& pipeline, const FrontOptions& options) {
    pipeline.MoveInput(0, properties.startTime);
    const MeshWork work = PrepareCells(pipeline);
    if (work.mesh == nullptr) {
      return nullptr;
    }
    std::vector<CarriedArray> arrays;
    std::vector<CarriedField> fields;
    for (const CarriedArray& array : AgreeOnArrays(work.blocks, work.mesh->Dimension())) {
      if (array.location == Location::Points && !IsCurvatureArray(array.name)) {
        arrays.push_back(array);
        fields.push_back(MarshalCarried(array, work.blocks));
      }
    }
    std::unique_ptr<Front> front = StartFront(*work.mesh, fields, options);
    if (!front) {
      Warn("There is no front: the input's cells have no area.");
      return nullptr;
    }
    const Frames frames = ChooseFrames(pipeline);
    TimeSteps steps = StepsOfFlow(pipeline);
    steps.SampleAt(frames);
    steps = ResolveInTime(steps, frames.start, frames.end,
                          VelocityReader(pipeline, kFlowPort, properties.vectors, Mask()));
    return std::make_unique<Stepper>(Stepper{{std::move(front), frames},
                                             steps,
                                             std::move(arrays),
                                             VersionOf(pipeline),
                                             Run::Current().GpuIndex()});
  }

  FlowStep LoadFlowStep(Pipeline& pipeline, std::optional<double> time) {
    if (time) {
      pipeline.MoveInput(kFlowPort, *time);
    }
    const MeshWork work = PrepareMesh(pipeline, properties.vectors);
    if (work.mesh == nullptr || work.mesh->Dimension() < 2) {
      throw Error(Text("Flow has no 2D or 3D cells", time ? Text(" at time ", *time) : "",
                       ". Give it a mesh, or set Velocity to None."));
    }
    FlowOptions loading;
    loading.useBoundaryValues = properties.useBoundaryValues;
    loading.ownsValues = true;
    return {time.value_or(0), work.holder,
            LoadFlow(*work.mesh, MarshalField(work.field, work.blocks), {}, loading)};
  }

  void Execute(Pipeline& pipeline) override {
    properties.lastStepCount = 0;
    std::unique_ptr<Stepper> stepper = std::move(checkpoint_);
    const FrontOptions options = OptionsFrom(properties, HasFlow(pipeline));
    const double time = ChooseTime(pipeline);

    Run& run = Run::Current();
    const bool canResume = stepper && stepper->version == VersionOf(pipeline) &&
                           stepper->gpuIndex == run.GpuIndex() && stepper->state.CanReach(time);
    run.BeginRound(0, 0);
    if (Ranks().Any(!canResume)) {
      stepper.reset();
      stepper = Start(pipeline, options);
    }
    if (!stepper) {
      return;
    }

    FrontTimeStepper::Flow flow{stepper->flowSteps, {}};
    if (options.velocity == Velocity::Flow) {
      flow.load = [&](double step) {
        return LoadFlowStep(pipeline, flow.steps.IsUnsteady() ? std::optional(step) : std::nullopt);
      };
    }
    const FrontView view = stepper->state.GoTo(time, flow, ResultType(false));
    if (flow.steps.IsUnsteady()) {
      // Whatever else reads the flow expects it at the pipeline's time.
      pipeline.MoveInput(kFlowPort, pipeline.AskedTime().value_or(time));
    }

    FillFront(view.surface, stepper->carried, pipeline.Out(0).Make(GYRE_POLY_DATA));
    FillFrontTable(view.rows, pipeline.Out(1).Make(GYRE_TABLE));
    pipeline.Out(0).time = pipeline.Out(1).time = time;
    properties.lastStepCount = view.log.steps;
    const auto [geometry, propagation, remeshing, topology] = view.log.timings;
    properties.lastFrontTimings = {geometry, propagation, remeshing, topology};
    WarnOfFront(view, properties, options);
    checkpoint_ = std::move(stepper);
  }

  /// The state after the last whole step that the last update took.
  std::unique_ptr<Stepper> checkpoint_;
};

} // namespace

std::unique_ptr<Filter> NewFrontTracking() {
  return std::make_unique<FrontTrackingFilter>();
}

} // namespace gyre
