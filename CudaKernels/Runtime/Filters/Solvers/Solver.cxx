#include "Runtime/Filters/Solvers/Solver.h"

#include "Core/Exec/Error.h"
#include "Runtime/Output/SurfaceOutput.h"

#include <algorithm>

namespace gyre {
namespace {

GyreLattice LatticeOfProblem(const FlowProblem& problem) {
  const ImageShape shape = ShapeOf(problem);
  return LatticeOf(shape.points, shape.origin, shape.spacing);
}

void FillImage(const ImageContents& contents, Dataset& image) {
  for (const ImageArray& array : contents.arrays) {
    image.Put(Array::Of(array.values, array.name, PlaceOf(array.location)));
    if (array.values.width == 3) {
      image.Activate(array.location, array.name, GYRE_VECTORS);
    }
  }
  image.Activate(Location::Points, contents.arrays.front().name, GYRE_SCALARS);
  if (const HostArray& solids = contents.solidCells) {
    auto* flags = solids.Values<std::uint8_t>();
    std::replace(flags, flags + solids.rows, std::uint8_t{1}, ghost::kHiddenCell);
    image.Put(Array::Of(solids, kGhostArray, GYRE_CELL_DATA));
  }
}

void FillHistory(const std::vector<PlaybackRow>& rows, Dataset& table) {
  const auto addColumn = [&](const char* name, const auto& valueOf) {
    std::vector<double> column(rows.size());
    std::transform(rows.begin(), rows.end(), column.begin(), valueOf);
    table.Put(Array::Of(column, name, GYRE_ROW_DATA));
  };
  addColumn("Time", [](const PlaybackRow& row) { return row.time; });
  addColumn("Steps", [](const PlaybackRow& row) { return static_cast<double>(row.steps); });
  for (std::size_t i = 0; i < rows.front().measures.size(); ++i) {
    addColumn(rows.front().measures[i].name, [i](const PlaybackRow& row) { return row.measures[i].value; });
  }
}

} // namespace

Frames Solver::ChooseFrames(const Scenario& scenario) const {
  const double end = properties_.endTime == 0 ? scenario.usualEndTime : properties_.endTime;
  RequireAbove("EndTime", end, 0);
  return {0, end, properties_.numberOfFrames};
}

OutputPlan Solver::PlanOutputs(const Pipeline& /*pipeline*/) const {
  OutputPlan plan{{0}, GYRE_IMAGE, GYRE_SPLITS_IN_PIECES, LatticeOf({2, 2, 1})};
  try {
    properties_.Check();
    const Scenario scenario = Describe();
    plan.Offer(ChooseFrames(scenario));
    plan.lattice = LatticeOfProblem(scenario.problem);
    return plan;
  } catch (const Error&) {
    // The update will report it, with all ranks in step.
    return plan;
  }
}

/// The cost of all frames, whichever is asked for, so that Auto keeps to the device that has the state.
double Solver::EstimateCoreSeconds(Pipeline& pipeline) {
  const Scenario scenario = Describe();
  const double seconds =
      scenario.coreSecondsPerPoint * ShapeOf(scenario.problem).PointCount() * ChooseFrames(scenario).end;
  return pipeline.Host().rank == 0 ? seconds : 0;
}

void Solver::Execute(Pipeline& pipeline) {
  properties_.lastStepCount = 0;
  // An error or an abort leaves the state halfway through a step.
  std::unique_ptr<Checkpoint> reached = std::move(checkpoint_);
  const Scenario scenario = Describe();
  const Frames frames = ChooseFrames(scenario);
  const double asked = pipeline.AskedTime().value_or(0);
  RequireFinite("The time", asked);
  const double time = frames.Snapped(std::clamp(asked, 0.0, frames.end));
  for (int port = 0; port < OutputCount(); ++port) {
    pipeline.Out(port).time = time;
  }
  if (pipeline.Host().rank != 0) {
    return;
  }

  const int gpuIndex = Run::Current().GpuIndex();
  const bool isSameRun = reached && reached->version == VersionOf(pipeline) && reached->gpuIndex == gpuIndex;
  if (!isSameRun || !reached->playback.CanReach(time)) {
    reached.reset();
    reached = std::make_unique<Checkpoint>(Checkpoint{
        {scenario.problem, frames, properties_.stepFactor, isSameRun}, VersionOf(pipeline), gpuIndex});
    if (!scenario.warning.empty()) {
      Warn(scenario.warning);
    }
  }
  const PlaybackView view = reached->playback.GoTo(time, ResultType(false));
  Dataset& image = pipeline.Out(0).Make(GYRE_IMAGE);
  image.lattice = LatticeOfProblem(scenario.problem);
  FillImage(view.contents, image);
  FillHistory(view.rows, pipeline.Out(1).Make(GYRE_TABLE));
  if (view.contents.front) {
    Dataset& front = pipeline.Out(2).Make(GYRE_POLY_DATA);
    FillFront(*view.contents.front, {}, front);
    // A view would fit its colours to the first frame's curvature, which is all but constant.
    front.Activate(Location::Points, {}, GYRE_SCALARS);
  }
  properties_.lastStepCount = view.steps;
  checkpoint_ = std::move(reached);
}

} // namespace gyre
