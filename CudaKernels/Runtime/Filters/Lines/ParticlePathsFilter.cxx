#include "Core/Exec/Error.h"
#include "Properties/ParticlePaths.h"
#include "Runtime/Filters/Core/VelocityReader.h"
#include "Runtime/Filters/Lines/LineFilter.h"
#include "Runtime/Filters/Lines/Seeds.h"
#include "Runtime/Time/ParticleTimeStepper.h"

namespace gyre {
namespace {

/// Pathlines or streaklines from StartTime to the time that is asked for, or else to the last. It reads its
/// input once for each time step, and holds two of them. When only the time has moved on since the last
/// update, it goes on from there.
class ParticlePathsFilter : public Described<LineFilter, ParticlePathsProperties> {
  /// The particles of this rank's seeds, and what is needed to show them.
  struct Stepper {
    ParticleTimeStepper particles;
    Version version;
    std::optional<LineNames> names;
    bool isSingle;
  };

  bool IsBackward() const {
    return properties.integrationDirection == ParticlePathsProperties::IntegrationDirection::Backward;
  }

  ParticleSchedule ScheduleOf(const Pipeline& pipeline) const {
    return {pipeline.StepsOf(0), properties.startTime, pipeline.AskedTime(), IsBackward()};
  }

  bool CanResume(const Pipeline& pipeline, const ParticleSchedule& schedule) const {
    return checkpoint_ && checkpoint_->version == VersionOf(pipeline) &&
           checkpoint_->particles.Time() <= schedule.end;
  }

  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override {
    LineFilter::PlanInputs(pipeline, plans);
    if (const ParticleSchedule schedule = ScheduleOf(pipeline); schedule.steps.IsUnsteady()) {
      plans[0].time = schedule.sense * schedule.steps.AtOrBefore(CanResume(pipeline, schedule)
                                                                     ? checkpoint_->particles.Time()
                                                                     : schedule.start);
      plans[kSeedPort].time = schedule.sense * schedule.start;
    }
  }

  /// The first step chooses the arrays.
  FlowStep LoadTimeStep(Pipeline& pipeline, double time, Stepper& stepper) {
    pipeline.MoveInput(0, IsBackward() ? -time : time);
    const MeshWork work = PrepareFlowMesh(pipeline);
    if (work.mesh == nullptr) {
      return {time, nullptr, nullptr};
    }
    if (!stepper.names) {
      stepper.names = ChooseNames(work, false);
      stepper.isSingle = work.field.isSingle;
    }
    FlowOptions loading;
    loading.ownsValues = true;
    return {time, work.holder, LoadFlowOf(work, *stepper.names, loading)};
  }

  std::unique_ptr<Stepper> Start(Pipeline& pipeline, const ParticleSchedule& schedule,
                                 std::vector<Seed> seeds) const {
    const bool hasStreaks = properties.lineType == ParticlePathsProperties::LineType::Streaklines;
    const int releases = hasStreaks || schedule.IsInstant() ? properties.releasesPerStep : 0;
    VelocityReader read(pipeline, 0, properties.vectors, Mask());
    const TimeSteps steps = ResolveInTime(schedule.steps, schedule.start, schedule.steps.End(),
                                          [&](double time) { return read(schedule.sense * time); });
    return std::make_unique<Stepper>(
        Stepper{{{std::move(seeds), schedule.start, releases}, steps}, VersionOf(pipeline), {}, false});
  }

  void Execute(Pipeline& pipeline) override {
    TraceOptions options = ChooseOptions();
    options.isBackward = IsBackward();
    const ParticleSchedule schedule = ScheduleOf(pipeline);
    if (!schedule.steps.IsUnsteady()) {
      if (Ranks().Any(pipeline.Input().Count(Location::Points) > 0)) {
        Warn("There are no lines: the input has fewer than two time steps. For a steady flow, use Gyre "
             "Stream Tracer.");
      }
      return;
    }
    if (schedule.end < schedule.start) {
      Warn(Text("There are no lines yet: the time is ", IsBackward() ? "after" : "before", " StartTime (",
                properties.startTime, ")."));
      return;
    }
    SeedShare share = ShareSeeds(ReadSeeds(pipeline.Input(kSeedPort)));

    const bool resumes = !Ranks().Any(!CanResume(pipeline, schedule));
    // An error or an abort leaves no checkpoint.
    std::unique_ptr<Stepper> stepper = std::move(checkpoint_);
    if (!resumes) {
      stepper = Start(pipeline, schedule, std::move(share.seeds));
    }
    const std::optional<Particles> particles = stepper->particles.GoTo(
        schedule, [&](double time) { return LoadTimeStep(pipeline, time, *stepper); },
        [&] {
          options.resultType = ResultType(stepper->isSingle);
          return options;
        });
    if (!particles) {
      return;
    }
    // Whatever else reads the input expects it at the pipeline's time.
    pipeline.MoveInput(0, schedule.sense * schedule.end);

    SeededLines traced = particles->Lines(schedule.IsInstant() ? 1 : 2);
    for (Index& seed : traced.seeds) {
      seed += static_cast<Index>(share.first);
    }
    if (const HostArray& ages = traced.lines.columns[TracedLines::kTimes]; IsBackward()) {
      std::transform(ages.Values<double>(), ages.Values<double>() + ages.rows, ages.Values<double>(),
                     std::negate());
    }
    ExplainMissingLines(static_cast<std::int64_t>(share.total), particles->CountOutside(),
                        traced.lines.firstRows.back() > 0);
    FillLines(traced, *stepper->names, schedule.IsInstant(), pipeline.Out().Make(GYRE_POLY_DATA));
    pipeline.Out().time = schedule.sense * schedule.end;
    checkpoint_ = stepper->particles.CanResume() ? std::move(stepper) : nullptr;
  }

  /// The state at the last time step that the last update reached.
  std::unique_ptr<Stepper> checkpoint_;
};

} // namespace

std::unique_ptr<Filter> NewParticlePaths() {
  return std::make_unique<ParticlePathsFilter>();
}

} // namespace gyre
