#include "Core/Exec/Error.h"
#include "Properties/VortexTracks.h"
#include "Runtime/Filters/Vortices/CoreFilter.h"
#include "Runtime/Filters/Vortices/TrackOutput.h"

namespace gyre {
namespace {

/// Follows vortex cores from StartTime to the time step that is asked for, or else to the last. It keeps the
/// tracks of all the steps that it has seen, so a later update reads only those that are new, and the one to
/// show.
class VortexTracksFilter : public Described<CoreFilter, VortexTracksProperties> {
  struct History {
    Version version;
    Tracker tracker;
  };

  /// Those of the steps to follow. A steady input has one, which is no time of the input's.
  std::vector<double> ListTimes(const TimeSteps& steps, std::optional<double> asked) const {
    if (!steps.IsUnsteady()) {
      return {0};
    }
    const double end = std::clamp(asked ? steps.Snapped(*asked) : steps.End(), steps.First(), steps.Last());
    std::vector<double> times;
    for (double time = steps.AtOrBefore(std::min(properties.startTime, end));
         time <= end && times.size() < Frames::kMaxCount; time = steps.After(time)) {
      times.push_back(time);
    }
    return times;
  }

  std::size_t KnownSteps(const Pipeline& pipeline) const {
    return history_ && history_->version == VersionOf(pipeline) ? history_->tracker.StepCount() : 0;
  }

  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override {
    CoreFilter::PlanInputs(pipeline, plans);
    if (const TimeSteps steps = pipeline.StepsOf(0);
        steps.IsUnsteady() && !std::isnan(properties.startTime)) {
      const std::vector<double> times = ListTimes(steps, pipeline.AskedTime());
      plans[0].time = times[std::min(KnownSteps(pipeline), times.size() - 1)];
    }
  }

  /// Returns the cores of the last of the times.
  std::optional<FoundCores> Follow(Pipeline& pipeline, const std::vector<double>& times,
                                   const VortexCoreOptions& options, Tracker& tracker) {
    const std::size_t first = std::min(tracker.StepCount(), times.size() - 1);
    const auto share = [&](std::size_t step) {
      return static_cast<double>(step - first) / static_cast<double>(times.size() - first);
    };
    std::optional<FoundCores> cores;
    for (std::size_t step = first; step < times.size(); ++step) {
      Run::Current().BeginRound(share(step), share(step + 1));
      cores.reset();
      if (pipeline.StepsOf(0).IsUnsteady()) {
        pipeline.MoveInput(0, times[step]);
      }
      cores = FindCores(pipeline, options);
      if (step == tracker.StepCount()) {
        const ProfiledStep profiled("follow vortices");
        tracker.AddStep(cores ? ListVortices(cores->result, times[step]) : std::vector<Vortex>(),
                        cores ? PeriodsOf(cores->result) : std::vector<on_cpu::Rigid>());
      }
    }
    return cores;
  }

  void Execute(Pipeline& pipeline) override {
    const VortexCoreOptions options =
        OptionsFrom(properties, static_cast<CoreCriterion>(properties.criterion));
    const TimeSteps steps = pipeline.StepsOf(0);
    const std::vector<double> times = ListTimes(steps, pipeline.AskedTime());
    // Before StartTime the cores are shown, and start no history.
    const bool hasBegun = steps.IsUnsteady() && times[0] == steps.AtOrBefore(properties.startTime);
    const bool resumes = !Ranks().Any(!hasBegun || KnownSteps(pipeline) == 0);
    // An error or an abort leaves no history.
    std::unique_ptr<History> history = std::move(history_);
    if (!resumes) {
      history = std::make_unique<History>(History{VersionOf(pipeline), {}});
    }
    std::optional<FoundCores> cores = Follow(pipeline, times, options, history->tracker);
    const std::size_t step = times.size() - 1;
    if (cores &&
        Ranks().Sum(ListVortices(cores->result, 0).size()) != history->tracker.TracksAt(step).size()) {
      // The step has changed on disk since it was followed.
      history->tracker = {};
      cores = Follow(pipeline, times, options, history->tracker);
    }

    const std::vector<TrackRow> rows = history->tracker.RowsUpTo(step);
    if (cores) {
      WarnOfShortfall(rows.empty() ? cores->result.shortfall : Shortfall::None, options);
      Dataset& output = pipeline.Out(0).Make(GYRE_POLY_DATA);
      FillCores(*cores, output);
      AddTrackIds(cores->result, history->tracker.TracksAt(step), output);
    }
    FillPaths(rows, pipeline.Out(1).Make(GYRE_POLY_DATA));
    FillTrackTable(rows, pipeline.Out(2).Make(GYRE_TABLE));
    for (int port = 0; steps.IsUnsteady() && port < 3; ++port) {
      pipeline.Out(port).time = times.back();
    }
    history_ = hasBegun ? std::move(history) : nullptr;
  }

  std::unique_ptr<History> history_;
};

} // namespace

std::unique_ptr<Filter> NewVortexTracks() {
  return std::make_unique<VortexTracksFilter>();
}

} // namespace gyre
