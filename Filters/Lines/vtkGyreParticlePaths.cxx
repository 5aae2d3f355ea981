#include "vtkGyreParticlePaths.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Core/PipelineTime.h"
#include "Input/VelocityReader.h"
#include "Lines/Seeds.h"
#include "Output/LineOutput.h"
#include "Runtime/Policy/LinePolicy.h"
#include "Runtime/Time/ParticleTimeStepper.h"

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
  gyre::ParticleTimeStepper particles;
  vtkMTimeType pipelineTime;
  std::optional<gyre::LineNames> names;
  bool isSingle;
};

vtkGyreParticlePaths::vtkGyreParticlePaths() = default;
vtkGyreParticlePaths::~vtkGyreParticlePaths() = default;

gyre::ParticleSchedule vtkGyreParticlePaths::Schedule() {
  return {gyre::TimeStepsOf(this->GetInputInformation(0, 0)), this->Properties.startTime,
          gyre::RequestedTimeOf(this->GetOutputInformation(0))};
}

bool vtkGyreParticlePaths::CanResume(const gyre::ParticleSchedule& schedule) {
  return this->Checkpoint && this->Checkpoint->pipelineTime == gyre::PipelineTimeOf(this) &&
         this->Checkpoint->particles.Time() <= schedule.end;
}

int vtkGyreParticlePaths::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                              vtkInformationVector* outputs) {
  vtkInformation* input = inputs[0]->GetInformationObject(0);
  const gyre::ParticleSchedule schedule = this->Schedule();
  if (schedule.steps.IsUnsteady()) {
    const double from = this->CanResume(schedule) ? this->Checkpoint->particles.Time() : schedule.start;
    input->Set(Pipeline::UPDATE_TIME_STEP(), schedule.steps.AtOrBefore(from));
    inputs[1]->GetInformationObject(0)->Set(Pipeline::UPDATE_TIME_STEP(), schedule.start);
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

gyre::FlowStep vtkGyreParticlePaths::LoadTimeStep(double time, Stepper& stepper) {
  gyre::UpdateInputAt(this, 0, time);
  const gyre::MeshWork work = this->PrepareFlowMesh(this->GetInputDataObject(0, 0));
  if (work.mesh == nullptr) {
    return {time, nullptr, nullptr};
  }
  if (!stepper.names) {
    stepper.names = this->ChooseNames(work, false);
    stepper.isSingle = work.field.isSingle;
  }
  gyre::FlowOptions loading;
  loading.ownsValues = true;
  return {time, work.holder, this->LoadFlow(work, *stepper.names, loading)};
}

void vtkGyreParticlePaths::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  gyre::TraceOptions options = this->ChooseOptions();
  const gyre::ParticleSchedule schedule = this->Schedule();
  if (!schedule.steps.IsUnsteady()) {
    if (Ranks().Any(vtkDataObject::GetData(inputs[0])->GetNumberOfElements(vtkDataObject::POINT) > 0)) {
      this->Warn("There are no lines: the input has fewer than two time steps. For a steady flow, use Gyre "
                 "Stream Tracer.");
    }
    return;
  }
  if (schedule.end < schedule.start) {
    this->Warn(
        Text("There are no lines yet: the time is before StartTime (", this->Properties.startTime, ")."));
    return;
  }

  const bool isInstant = schedule.IsInstant();
  const std::vector<gyre::Seed> seeds = gyre::GatherSeeds(vtkDataObject::GetData(inputs[1]));
  const gyre::Share share(seeds.size());
  const bool resumes = !Ranks().Any(!this->CanResume(schedule));
  // An error or an abort leaves no checkpoint.
  std::unique_ptr<Stepper> stepper = std::move(this->Checkpoint);
  if (!resumes) {
    const int releases = this->Properties.lineType == LineType::Streaklines || isInstant
                             ? this->Properties.releasesPerStep
                             : 0;
    stepper = std::make_unique<Stepper>(
        Stepper{{{{seeds.data() + share.first, seeds.data() + share.last}, schedule.start, releases},
                 gyre::ResolveInTime(schedule.steps, schedule.start, schedule.steps.End(),
                                     gyre::VelocityReader(this, 0))},
                gyre::PipelineTimeOf(this),
                {},
                false});
  }
  const std::optional<gyre::Particles> particles = stepper->particles.GoTo(
      schedule, [&](double time) { return this->LoadTimeStep(time, *stepper); },
      [&] {
        options.resultType = this->ResultType(stepper->isSingle);
        return options;
      });
  if (!particles) {
    return;
  }
  // Whatever else reads the input expects it at the pipeline's time.
  gyre::UpdateInputAt(this, 0, schedule.end);

  gyre::SeededLines traced = particles->Lines(isInstant ? 1 : 2);
  for (gyre::Index& seed : traced.seeds) {
    seed += static_cast<gyre::Index>(share.first);
  }
  gyre::ExplainMissingLines(static_cast<vtkIdType>(seeds.size()), particles->CountOutside(),
                            traced.lines.firstRows.back() > 0);
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  gyre::FillLines(traced, *stepper->names, isInstant, output);
  output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), schedule.end);
  this->Checkpoint = stepper->particles.CanResume() ? std::move(stepper) : nullptr;
}
