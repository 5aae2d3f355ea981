#include "vtkGyreParticlePaths.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Input/TimeSampling.h"
#include "Lines/Seeds.h"
#include "Output/LineOutput.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using gyre::Ranks;
using gyre::Text;
using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkGyreParticlePaths);

/// The particles of this rank's seeds, and what is needed to show them.
struct vtkGyreParticlePaths::Stepper {
  gyre::Particles particles;
  gyre::TimeSteps steps;
  vtkMTimeType pipelineTime;
  std::optional<gyre::LineNames> names;
  bool isSingle;
};

/// The input's time steps, and the span of them to cover.
class vtkGyreParticlePaths::Schedule : public gyre::TimeSteps {
public:
  Schedule(vtkInformation* input, vtkInformation* output, double startTime) : TimeSteps(input) {
    if (IsUnsteady()) {
      start = std::max(First(), startTime);
      const bool isAsked = output->Has(Pipeline::UPDATE_TIME_STEP()) != 0;
      if (start > First()) {
        SampleAt({start, End(), 2});
      }
      end = std::clamp(isAsked ? Snapped(output->Get(Pipeline::UPDATE_TIME_STEP())) : End(), First(), Last());
    }
  }

  double start = 0;
  double end = 0;
};

vtkGyreParticlePaths::vtkGyreParticlePaths() = default;
vtkGyreParticlePaths::~vtkGyreParticlePaths() = default;

bool vtkGyreParticlePaths::CanResume(const Schedule& schedule) {
  return this->Checkpoint && this->Checkpoint->pipelineTime == gyre::PipelineTimeOf(this) &&
         this->Checkpoint->particles.Time() <= schedule.end;
}

int vtkGyreParticlePaths::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                              vtkInformationVector* outputs) {
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  const Schedule schedule(input, outputs->GetInformationObject(0), this->StartTime);
  if (schedule.IsUnsteady()) {
    const double from = this->CanResume(schedule) ? this->Checkpoint->particles.Time() : schedule.start;
    input->Set(Pipeline::UPDATE_TIME_STEP(), schedule.AtOrBefore(from));
    inputs[1]->GetInformationObject(0)->Set(Pipeline::UPDATE_TIME_STEP(), schedule.start);
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

gyre::FlowStep vtkGyreParticlePaths::LoadTimeStep(double time, Stepper& journey) {
  gyre::UpdateInputAt(this, 0, time);
  const gyre::MeshWork work = this->PrepareFlowMesh(this->GetInputDataObject(0, 0));
  if (work.mesh == nullptr) {
    return {time, nullptr, nullptr};
  }
  if (!journey.names) {
    journey.names = this->ChooseNames(work, false);
    journey.isSingle = work.field.isSingle;
  }
  gyre::FlowOptions loading;
  loading.ownsValues = true;
  return {time, work.holder, this->LoadFlow(work, *journey.names, loading)};
}

void vtkGyreParticlePaths::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  RequireInRange("LineType", this->LineType, PATHLINES, STREAKLINES);
  RequireInRange("ReleasesPerStep", this->ReleasesPerStep, 1, VTK_INT_MAX);
  if (std::isnan(this->StartTime)) {
    throw gyre::Error("StartTime is not a number. Set it to a time.");
  }
  gyre::TraceOptions options = this->ChooseOptions();
  const Schedule schedule(inputs[0]->GetInformationObject(0), outputs->GetInformationObject(0),
                          this->StartTime);
  if (!schedule.IsUnsteady()) {
    if (Ranks().Any(vtkDataObject::GetData(inputs[0])->GetNumberOfElements(vtkDataObject::POINT) > 0)) {
      this->Warn("There are no lines: the input has fewer than two time steps. For a steady flow, use Gyre "
                 "Stream Tracer.");
    }
    return;
  }
  if (schedule.end < schedule.start) {
    this->Warn(Text("There are no lines yet: the time is before StartTime (", this->StartTime, ")."));
    return;
  }

  const bool isInstant = schedule.end == schedule.start;
  const std::vector<gyre::Seed> seeds = gyre::GatherSeeds(vtkDataObject::GetData(inputs[1]));
  const gyre::Share share(seeds.size());
  const bool resumes = !Ranks().Any(!this->CanResume(schedule));
  const std::unique_ptr<Stepper> checkpoint = std::move(this->Checkpoint);
  const int releases = this->LineType == STREAKLINES || isInstant ? this->ReleasesPerStep : 0;
  Stepper journey =
      resumes ? *checkpoint
              : Stepper{{{seeds.data() + share.first, seeds.data() + share.last}, schedule.start, releases},
                        gyre::ResolveInTime(this, 0, schedule, schedule.start, schedule.End()),
                        gyre::PipelineTimeOf(this),
                        {},
                        false};
  gyre::Particles& particles = journey.particles;
  std::optional<Stepper> reached = resumes ? std::optional(journey) : std::nullopt;
  const auto advance = [&](const std::vector<gyre::FlowInterval>& flowIntervals) {
    options.resultType = this->ResultType(journey.isSingle);
    particles.Advance(flowIntervals, options);
  };

  const double from = particles.Time();
  gyre::Run::Current().BeginRound(0, 0);
  gyre::FlowStep earlier = this->LoadTimeStep(journey.steps.AtOrBefore(from), journey);
  if (!earlier.flow) {
    return;
  }
  if (isInstant && earlier.time == schedule.end) {
    advance({gyre::Frozen(*earlier.flow, earlier.time, schedule.end)});
  }
  while (earlier.time < schedule.end) {
    const double next = journey.steps.After(earlier.time);
    const double end = std::min(next, schedule.end);
    const double span = isInstant ? 1 : schedule.end - from;
    gyre::Run::Current().BeginRound((particles.Time() - from) / span, (end - from) / span);
    gyre::FlowStep later = this->LoadTimeStep(next, journey);
    if (!later.flow) {
      throw gyre::Error(
          Text("The input has no mesh at time ", next, ". Stop before it, or set StartTime after it."));
    }
    if (later.mesh == earlier.mesh) {
      advance({{earlier.flow.get(), {later.flow.get(), earlier.time, later.time, end}}});
    } else {
      // Values on different meshes cannot be blended, so each holds for the half that is nearer to it. A
      // moving wall is never quite where either mesh has it, so each also takes what the other cannot hold.
      const double middle = std::clamp(0.5 * (earlier.time + later.time), particles.Time(), end);
      advance({gyre::Frozen(*earlier.flow, earlier.time, middle), gyre::Frozen(*later.flow, later.time, end),
               gyre::Frozen(*earlier.flow, earlier.time, end)});
    }
    earlier.flow.reset();
    earlier = std::move(later);
    if (earlier.time <= schedule.end &&
        (earlier.time == schedule.end || journey.steps.After(earlier.time) > schedule.end)) {
      reached = journey;
    }
  }

  // Whatever else reads the input expects it at the pipeline's time.
  gyre::UpdateInputAt(this, 0, schedule.end);

  gyre::SeededLines traced = particles.Lines(isInstant ? 1 : 2);
  for (gyre::Index& seed : traced.seeds) {
    seed += static_cast<gyre::Index>(share.first);
  }
  this->ExplainMissingLines(static_cast<vtkIdType>(seeds.size()), particles.CountOutside(),
                            traced.lines.firstRows.back() > 0);
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  gyre::FillLines(traced, *journey.names, isInstant, output);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), schedule.end);
  this->Checkpoint = reached ? std::make_unique<Stepper>(std::move(*reached)) : nullptr;
}

void vtkGyreParticlePaths::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "StartTime: " << this->StartTime << "\n";
  os << indent << "LineType: " << this->LineType << "\n";
  os << indent << "ReleasesPerStep: " << this->ReleasesPerStep << "\n";
}
