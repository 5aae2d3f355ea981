#include "vtkGyreSolver.h"

#include "Core/Exec/Error.h"
#include "Core/PipelineTime.h"
#include "Output/SurfaceOutput.h"
#include "Runtime/Policy/Scenarios.h"
#include "Solvers/PlaybackOutput.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkGyreSolver::Checkpoint {
  gyre::Playback playback;
  vtkMTimeType modifiedTime;
  int gpuIndex;
};

vtkGyreSolver::vtkGyreSolver() {
  this->SetNumberOfInputPorts(0);
  this->SetNumberOfOutputPorts(TABLE_PORT + 1);
}

vtkGyreSolver::~vtkGyreSolver() = default;

int vtkGyreSolver::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(),
                   std::array{"vtkImageData", "vtkTable", "vtkPolyData"}.at(port));
  return 1;
}

int vtkGyreSolver::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                     vtkInformationVector* /*outputs*/) {
  return 1;
}

gyre::Frames vtkGyreSolver::ChooseFrames(const gyre::Scenario& scenario) const {
  const double end = this->Properties.endTime == 0 ? scenario.usualEndTime : this->Properties.endTime;
  gyre::RequireAbove("EndTime", end, 0);
  return {0, end, this->Properties.numberOfFrames};
}

bool vtkGyreSolver::IsWorkingRank() {
  vtkMultiProcessController* ranks = this->GetController();
  return ranks == nullptr || ranks->GetLocalProcessId() == 0;
}

int vtkGyreSolver::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                      vtkInformationVector* outputs) {
  gyre::ImageShape shape = gyre::ImageShape::Of({1, 1, 0}, {}, 1);
  gyre::Frames frames{0, 0, 1};
  try {
    this->CheckProperties();
    const gyre::Scenario scenario = this->Describe();
    frames = this->ChooseFrames(scenario);
    shape = gyre::ShapeOf(scenario.problem);
  } catch (const gyre::Error& cause) {
    vtkDebugMacro("The update will report this, with all ranks in step: " << cause.what());
  }
  gyre::OfferFrames(frames, outputs);
  vtkInformation* image = outputs->GetInformationObject(IMAGE_PORT);
  const int extent[6] = {0, shape.points[0] - 1, 0, shape.points[1] - 1, 0, shape.points[2] - 1};
  image->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
  image->Set(vtkDataObject::ORIGIN(), shape.origin.data(), 3);
  image->Set(vtkDataObject::SPACING(), shape.spacing.data(), 3);
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    outputs->GetInformationObject(port)->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  }
  return 1;
}

int vtkGyreSolver::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** /*inputs*/,
                                       vtkInformationVector* outputs) {
  this->AskedTime = gyre::AskedTimeOf(request, outputs).value_or(0);
  return 1;
}

/// The cost of all frames, whichever is asked for, so that Auto keeps to the device that has the state.
double vtkGyreSolver::EstimateCoreSeconds(vtkInformationVector** /*inputs*/) {
  const gyre::Scenario scenario = this->Describe();
  const double seconds = scenario.coreSecondsPerPoint * gyre::ShapeOf(scenario.problem).PointCount() *
                         this->ChooseFrames(scenario).end;
  return this->IsWorkingRank() ? seconds : 0;
}

void vtkGyreSolver::Execute(vtkInformationVector** /*inputs*/, vtkInformationVector* outputs) {
  this->LastStepCount = 0;
  // An error or an abort leaves the state halfway through a step.
  std::unique_ptr<Checkpoint> reached = std::move(this->Reached);
  const gyre::Scenario scenario = this->Describe();
  const gyre::Frames frames = this->ChooseFrames(scenario);
  gyre::RequireFinite("The time", this->AskedTime);
  const double time = frames.Snapped(std::clamp(this->AskedTime, 0.0, frames.end));
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject::GetData(outputs, port)->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
  }
  if (!this->IsWorkingRank()) {
    return;
  }

  const int gpuIndex = gyre::Run::Current().GpuIndex();
  if (!reached || reached->modifiedTime != this->GetMTime() || reached->gpuIndex != gpuIndex ||
      !reached->playback.CanReach(time)) {
    reached.reset();
    reached = std::make_unique<Checkpoint>(
        Checkpoint{{scenario.problem, frames, this->Properties.stepFactor}, this->GetMTime(), gpuIndex});
    if (!scenario.warning.empty()) {
      this->Warn(scenario.warning);
    }
  }
  const gyre::PlaybackView view = reached->playback.GoTo(time, this->ResultType(false));
  gyre::FillImage(gyre::ShapeOf(scenario.problem), view.contents, vtkImageData::GetData(outputs, IMAGE_PORT));
  gyre::FillHistory(view.rows, vtkTable::GetData(outputs, TABLE_PORT));
  if (view.contents.front) {
    vtkPolyData* front = vtkPolyData::GetData(outputs, FRONT_PORT);
    gyre::FillFront(*view.contents.front, {}, front);
    // A view would fit its colours to the first frame's curvature, which is all but constant.
    front->GetPointData()->SetActiveScalars(nullptr);
  }
  this->LastStepCount = view.steps;
  this->Reached = std::move(reached);
}
