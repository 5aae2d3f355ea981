#include "vtkGyreFrontTracking.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Core/PipelineTime.h"
#include "Input/VelocityReader.h"
#include "Output/SurfaceOutput.h"
#include "Runtime/Policy/FrontPolicy.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

using gyre::Ranks;
using gyre::Text;
using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkGyreFrontTracking);

namespace {

constexpr int kFlowPort = 1;

} // namespace

struct vtkGyreFrontTracking::Stepper {
  gyre::FrontTimeStepper state;
  gyre::TimeSteps flowSteps;
  std::vector<gyre::CarriedArray> carried;
  vtkMTimeType pipelineTime;
  int gpuIndex;
};

vtkGyreFrontTracking::vtkGyreFrontTracking() {
  this->SetNumberOfInputPorts(2);
  this->SetNumberOfOutputPorts(2);
}

vtkGyreFrontTracking::~vtkGyreFrontTracking() = default;

int vtkGyreFrontTracking::FillInputPortInformation(int port, vtkInformation* information) {
  if (port == kFlowPort) {
    information->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  }
  return this->Superclass::FillInputPortInformation(port, information);
}

int vtkGyreFrontTracking::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkPolyData" : "vtkTable");
  return 1;
}

vtkInformation* vtkGyreFrontTracking::FlowInformation() {
  const bool isUsed =
      this->Properties.velocity == Velocity::Flow && this->GetNumberOfInputConnections(kFlowPort) > 0;
  return isUsed ? this->GetInputInformation(kFlowPort, 0) : nullptr;
}

gyre::Frames vtkGyreFrontTracking::ChooseFrames() {
  gyre::FrontOptions options;
  options.velocity = static_cast<gyre::Velocity>(this->Properties.velocity);
  options.period = this->Properties.period;
  return gyre::ScheduleFrom(this->Properties).FramesFor(options, gyre::TimeStepsOf(this->FlowInformation()));
}

int vtkGyreFrontTracking::RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                                             vtkInformationVector* outputs) {
  gyre::OfferFrames(this->ChooseFrames(), outputs);
  return this->Superclass::RequestInformation(request, inputs, outputs);
}

int vtkGyreFrontTracking::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                              vtkInformationVector* outputs) {
  this->AskedTime = gyre::AskedTimeOf(request, outputs);
  // Both inputs may come from one reader, which can be at only one time.
  const bool keepsTime = this->AskedTime && gyre::TimeStepsOf(this->FlowInformation()).IsUnsteady();
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
    if (vtkInformation* input = inputs[port]->GetInformationObject(0)) {
      RequestWholeExtent(input);
      if (!keepsTime) {
        input->Set(Pipeline::UPDATE_TIME_STEP(), this->Properties.startTime);
      }
    }
  }
  return 1;
}

/// The cost of all frames, whichever is asked for, so that Auto keeps to the device that has the front.
double vtkGyreFrontTracking::EstimateCoreSeconds(vtkInformationVector** inputs) {
  constexpr double kUsualSeconds = 20;
  return kUsualSeconds + this->Superclass::EstimateCoreSeconds(inputs) * this->Properties.numberOfFrames;
}

double vtkGyreFrontTracking::ChooseTime() {
  const gyre::Frames frames = this->ChooseFrames();
  const double asked = std::max(this->AskedTime.value_or(frames.start), frames.start);
  gyre::RequireFinite("The time", asked);
  return gyre::ScheduleFrom(this->Properties).TimeToShow(frames, asked);
}

std::unique_ptr<vtkGyreFrontTracking::Stepper>
vtkGyreFrontTracking::StartStepper(const gyre::FrontOptions& options) {
  gyre::UpdateInputAt(this, 0, this->Properties.startTime);
  const gyre::MeshWork work = this->PrepareCells(this->GetInputDataObject(0, 0));
  if (work.mesh == nullptr) {
    return nullptr;
  }
  std::vector<gyre::CarriedArray> arrays;
  std::vector<gyre::CarriedField> fields;
  for (const gyre::CarriedArray& array : gyre::AgreeOnArrays(work.blocks, work.mesh->Dimension())) {
    if (array.location == gyre::Location::Points && !gyre::IsCurvatureArray(array.name)) {
      arrays.push_back(array);
      fields.push_back(gyre::MarshalCarried(array, work.blocks));
    }
  }
  std::unique_ptr<gyre::Front> front = gyre::StartFront(*work.mesh, fields, options);
  if (!front) {
    this->Warn("There is no front: the input's cells have no area.");
    return nullptr;
  }
  return std::make_unique<Stepper>(Stepper{{std::move(front), this->ChooseFrames()},
                                           this->ChooseFlowSteps(),
                                           std::move(arrays),
                                           gyre::PipelineTimeOf(this),
                                           gyre::Run::Current().GpuIndex()});
}

gyre::TimeSteps vtkGyreFrontTracking::ChooseFlowSteps() {
  const gyre::Frames frames = this->ChooseFrames();
  gyre::TimeSteps steps = gyre::TimeStepsOf(this->FlowInformation());
  steps.SampleAt(frames);
  return gyre::ResolveInTime(steps, frames.start, frames.end, gyre::VelocityReader(this, kFlowPort));
}

gyre::FlowStep vtkGyreFrontTracking::LoadFlowStep(std::optional<double> time) {
  if (time) {
    gyre::UpdateInputAt(this, kFlowPort, *time);
  }
  const gyre::MeshWork work =
      this->PrepareMesh(this->GetInputDataObject(kFlowPort, 0), "Vectors", gyre::FieldKind::Vector);
  if (work.mesh == nullptr || work.mesh->Dimension() < 2) {
    throw gyre::Error(Text("Flow has no 2D or 3D cells", time ? Text(" at time ", *time) : "",
                           ". Give it a mesh, or set Velocity to None."));
  }
  gyre::FlowOptions loading;
  loading.useBoundaryValues = this->Properties.useBoundaryValues;
  loading.ownsValues = true;
  auto flow = gyre::LoadFlow(*work.mesh, gyre::MarshalField(work.field, work.blocks), {}, loading);
  return {time.value_or(0), work.holder, std::move(flow)};
}

void vtkGyreFrontTracking::Execute(vtkInformationVector** /*inputs*/, vtkInformationVector* outputs) {
  this->LastStepCount = 0;
  std::unique_ptr<Stepper> checkpoint = std::move(this->Checkpoint);
  gyre::FrontOptions options = gyre::OptionsFrom(this->Properties, this->FlowInformation() != nullptr);
  options.crossesSeams = this->MergesPoints();
  const double time = this->ChooseTime();

  gyre::Run& run = gyre::Run::Current();
  const bool canResume = checkpoint && checkpoint->pipelineTime == gyre::PipelineTimeOf(this) &&
                         checkpoint->gpuIndex == run.GpuIndex() && checkpoint->state.CanReach(time);
  run.BeginRound(0, 0);
  if (Ranks().Any(!canResume)) {
    checkpoint.reset();
    checkpoint = this->StartStepper(options);
  }
  if (!checkpoint) {
    return;
  }

  gyre::FrontTimeStepper::Flow flow{checkpoint->flowSteps, {}};
  if (options.velocity == gyre::Velocity::Flow) {
    flow.load = [&](double step) {
      return this->LoadFlowStep(flow.steps.IsUnsteady() ? std::optional(step) : std::nullopt);
    };
  }
  const gyre::FrontView view = checkpoint->state.GoTo(time, flow, this->ResultType(false));
  if (flow.steps.IsUnsteady()) {
    // Whatever else reads the flow expects it at the pipeline's time.
    gyre::UpdateInputAt(this, kFlowPort, this->AskedTime.value_or(time));
  }

  gyre::FillFront(view.surface, checkpoint->carried, vtkPolyData::GetData(outputs, 0));
  gyre::FillFrontTable(view.rows, vtkTable::GetData(outputs, 1));
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    vtkDataObject::GetData(outputs, port)->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
  }
  this->Report(view, options);
  this->Checkpoint = std::move(checkpoint);
}

void vtkGyreFrontTracking::Report(const gyre::FrontView& view, const gyre::FrontOptions& options) {
  const gyre::FrontLog& log = view.log;
  this->LastStepCount = log.steps;
  const auto [geometry, propagation, remeshing, topology] = log.timings;
  std::copy_n(std::array{geometry, propagation, remeshing, topology}.begin(), 4, this->LastFrontTimings);
  gyre::WarnOfFront(view, this->Properties, options);
}
