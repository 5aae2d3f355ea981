#include "Core/PipelineHost.h"

#include "Input/SeedPlan.h"
#include "Input/VtkStorage.h"
#include "Output/VtkOutput.h"

#include <vtkAlgorithm.h>
#include <vtkAlgorithmOutput.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkOpenFOAMReader.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

namespace gyre {
namespace {

using Keys = vtkStreamingDemandDrivenPipeline;

PipelineHost& HostAt(void* self) {
  return static_cast<PipelineHost&>(*static_cast<ControllerHost*>(self));
}

/// No exception may cross the C interface.
template <class Work>
int32_t Succeeds(const Work& work) {
  try {
    return work() ? 1 : 0;
  } catch (const std::exception&) {
    return 0;
  }
}

/// The data as its producer holds it. ParaView hands each filter a fresh shallow copy on every update, whose
/// time stamps say nothing about the mesh.
vtkDataObject* OriginalInputOf(vtkAlgorithm* filter, int port, int connection) {
  vtkAlgorithm* producer = filter->GetInputAlgorithm(port, connection);
  return producer->IsA("vtkPVPostFilter") != 0 ? producer->GetInputDataObject(0, 0)
                                               : filter->GetInputDataObject(port, connection);
}

} // namespace

PipelineHost::PipelineHost(vtkAlgorithm* filter, vtkMultiProcessController* controller,
                           vtkInformationVector* outputs, double time)
    : ControllerHost(controller), filter_(filter), outputs_(outputs) {
  host.progress = [](void* self, double fraction) {
    HostAt(self).filter_->UpdateProgress(fraction);
    return HostAt(self).filter_->CheckAbort() ? 0 : 1;
  };
  host.read_input = [](void* self, int32_t port, int32_t connection, double at, GyreData* data) {
    return Succeeds([&] { return HostAt(self).ReadInput(port, connection, at, *data); });
  };
  host.read_case = [](void* self, const GyreCaseRequest* request, GyreData* data) {
    return Succeeds([&] {
      HostAt(self).ReadCase(*request, *data);
      return true;
    });
  };
  host.write_output = [](void* self, int32_t port, const GyreData* data) {
    PipelineHost& own = HostAt(self);
    return Succeeds([&] {
      FillOutput(*data, own.described_[{own.passedPort, 0}].get(),
                 vtkDataObject::GetData(own.outputs_, port));
      return true;
    });
  };
  DescribeInputs();
  DescribeStorage(host);
  vtkInformation* request = outputs->GetInformationObject(0);
  host.piece = request->Get(Keys::UPDATE_PIECE_NUMBER());
  host.piece_count = request->Get(Keys::UPDATE_NUMBER_OF_PIECES());
  if (request->Has(Keys::UPDATE_EXTENT()) != 0) {
    request->Get(Keys::UPDATE_EXTENT(), host.extent);
  }
  host.time = time;
  host.stamp = Keys::SafeDownCast(filter->GetExecutive())->GetPipelineMTime();
}

void PipelineHost::DescribeInputs() {
  times_.resize(filter_->GetNumberOfInputPorts());
  for (int port = 0; port < filter_->GetNumberOfInputPorts(); ++port) {
    GyreInput input{};
    input.connections = filter_->GetNumberOfInputConnections(port);
    if (input.connections > 0) {
      vtkInformation* known = filter_->GetInputInformation(port, 0);
      input.is_continuous = known->Length(Keys::TIME_STEPS()) == 0 ? 1 : 0;
      auto* const key = input.is_continuous != 0 ? Keys::TIME_RANGE() : Keys::TIME_STEPS();
      times_[port].assign(known->Get(key), known->Get(key) + known->Length(key));
      if (known->Has(Keys::UPDATE_TIME_STEP()) != 0) {
        timesBefore_[port] = known->Get(Keys::UPDATE_TIME_STEP());
      }
    }
    input.times = times_[port].data();
    input.time_count = static_cast<int64_t>(times_[port].size());
    inputs_.push_back(input);
  }
  host.inputs = inputs_.data();
  host.input_count = static_cast<int32_t>(inputs_.size());
}

void PipelineHost::RequestInputs(GyreFilter* planner) {
  for (int port = 1; port < host.input_count; ++port) {
    inputs_[port].planned_points = inputs_[port].connections == 1 ? PlannedPoints(filter_, port) : 0;
  }
  std::vector<GyreInputPlan> plans(inputs_.size());
  const bool isPlanned = gyre_plan_inputs(planner, &host, plans.data()) != 0;
  for (int port = 0; isPlanned && port < host.input_count; ++port) {
    if (inputs_[port].connections == 0) {
      continue;
    }
    vtkInformation* request = filter_->GetInputInformation(port, 0);
    if (plans[port].wants_whole_extent != 0 && request->Has(Keys::WHOLE_EXTENT()) != 0) {
      request->Set(Keys::UPDATE_EXTENT(), request->Get(Keys::WHOLE_EXTENT()), 6);
    }
    if (!std::isnan(plans[port].time)) {
      request->Set(Keys::UPDATE_TIME_STEP(), plans[port].time);
    }
    if (plans[port].is_refused != 0) {
      HoldBack(filter_, port);
    }
  }
}

void PipelineHost::RestoreTimes() {
  for (const auto& [port, time] : timesBefore_) {
    filter_->GetInputInformation(port, 0)->Set(Keys::UPDATE_TIME_STEP(), time);
  }
}

bool PipelineHost::ReadInput(int port, int connection, double time, GyreData& data) {
  std::unique_ptr<DescribedData>& described = described_[{port, connection}];
  described.reset();
  if (!std::isnan(time)) {
    vtkAlgorithmOutput* source = filter_->GetInputConnection(port, connection);
    filter_->GetInputInformation(port, connection)->Set(Keys::UPDATE_TIME_STEP(), time);
    if (source->GetProducer()->GetExecutive()->Update(source->GetIndex()) == 0) {
      return false;
    }
  }
  vtkDataObject* input = filter_->GetInputDataObject(port, connection);
  if (input == nullptr) {
    return false;
  }
  described = std::make_unique<DescribedData>(input, OriginalInputOf(filter_, port, connection));
  data = described->Data();
  return true;
}

void PipelineHost::ReadCase(const GyreCaseRequest& request, GyreData& data) {
  vtkNew<vtkOpenFOAMReader> reader;
  // The reader uses only the file's folder, so the file need not exist.
  reader->SetFileName((std::string(request.folder) + "/case.foam").c_str());
  reader->SetCreateCellToPoint(0);
  reader->SetCacheMesh(0);
  reader->SetReadZones(request.with_zones);
  reader->UpdateInformation();
  reader->SetTimeValue(request.time);
  reader->DisableAllCellArrays();
  reader->DisableAllPointArrays();
  reader->DisableAllLagrangianArrays();
  reader->DisableAllPatchArrays();
  for (int i = 0; i < request.patch_count; ++i) {
    reader->SetPatchArrayStatus(request.patches[i], 1);
  }
  reader->UpdateTimeStep(request.time);
  case_ = std::make_unique<DescribedData>(reader->GetOutput(), nullptr);
  data = case_->Data();
}

} // namespace gyre
