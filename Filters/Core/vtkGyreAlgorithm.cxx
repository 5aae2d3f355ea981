#include "vtkGyreAlgorithm.h"

#include "Core/ControllerCommunicator.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Runtime/Update.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkSmartPointer.h>

#include <cmath>
#include <optional>

using gyre::Outcome;
using gyre::Text;

namespace {

constexpr int kMaxThreads = 1024;

void ClearOutputs(vtkInformationVector* outputs) {
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    if (vtkDataObject* output = vtkDataObject::GetData(outputs, port)) {
      output->Initialize();
    }
  }
}

} // namespace

struct vtkGyreAlgorithm::Internals {
  std::optional<vtkSmartPointer<vtkMultiProcessController>> controller;
  gyre::Updater updater;
};

vtkGyreAlgorithm::vtkGyreAlgorithm() : State(std::make_unique<Internals>()) {}
vtkGyreAlgorithm::~vtkGyreAlgorithm() = default;

void vtkGyreAlgorithm::SetController(vtkMultiProcessController* controller) {
  this->State->controller = controller;
  this->Modified();
}

vtkMultiProcessController* vtkGyreAlgorithm::GetController() {
  return this->State->controller ? this->State->controller->Get()
                                 : vtkMultiProcessController::GetGlobalController();
}

double vtkGyreAlgorithm::GetHeldMemory() const {
  return static_cast<double>(gyre::MemoryLedger::HeldAnywhere()) / gyre::kMebibyte;
}

int vtkGyreAlgorithm::RequestData(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                  vtkInformationVector* outputs) {
  gyre::Job job{this->GetClassName(), this->SharesWorkAmongRanks()};
  job.plan = [&] {
    ClearOutputs(outputs);
    RequireInRange("Device", this->Device, DEVICE_AUTO, DEVICE_CUDA);
    RequireInRange("DeviceIndex", this->DeviceIndex, -1, VTK_INT_MAX);
    RequireInRange("Precision", this->Precision, PRECISION_AUTO, PRECISION_DOUBLE);
    RequireInRange("NumberOfThreads", this->NumberOfThreads, 0, kMaxThreads);
    RequireInRange("DeviceMemoryLimit", this->DeviceMemoryLimit, 0, VTK_INT_MAX);
    return this->EstimateCoreSeconds(inputs);
  };
  job.execute = [&] { this->Execute(inputs, outputs); };
  job.progress = [this](double fraction) {
    this->UpdateProgress(fraction);
    return !this->CheckAbort();
  };
  gyre::ControllerCommunicator ranks(this->GetController());
  const gyre::UpdateReport report =
      this->State->updater.Update(job,
                                  {static_cast<gyre::DeviceRequest>(this->Device), this->DeviceIndex,
                                   this->NumberOfThreads, this->DeviceMemoryLimit},
                                  ranks);

  this->LastDevice = report.device;
  if (report.outcome == Outcome::Done) {
    std::copy(report.cost.timings.begin(), report.cost.timings.end(), this->LastTimings);
    this->LastPeakMemory = report.cost.peakMebibytes;
  } else {
    ClearOutputs(outputs);
  }
  for (const std::string& warning : report.warnings) {
    vtkWarningMacro(<< warning);
  }
  if (report.outcome == Outcome::Aborted) {
    this->SetAbortOutput(true);
  } else if (report.outcome == Outcome::Failed) {
    vtkErrorMacro(<< report.error);
  }
  this->SetErrorCode(report.outcome == Outcome::Failed ? vtkErrorCode::UserError : vtkErrorCode::NoError);
  // After a 0 the pipeline keeps this request's extent, here and downstream, and the next valid one can fail.
  return 1;
}

void vtkGyreAlgorithm::Warn(const std::string& text) {
  gyre::Warn(text);
}

gyre::ScalarType vtkGyreAlgorithm::ResultType(bool inputIsSingle) const {
  const bool isSingle =
      this->Precision == PRECISION_AUTO ? inputIsSingle : this->Precision == PRECISION_SINGLE;
  return isSingle ? gyre::ScalarType::Float32 : gyre::ScalarType::Float64;
}

void vtkGyreAlgorithm::RequireInRange(const char* property, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    const std::string range =
        high >= VTK_INT_MAX ? Text(low, " or more") : Text("a value from ", low, " to ", high);
    throw gyre::Error(Text(property, " is ", value, ". Set it to ", range, "."));
  }
}

void vtkGyreAlgorithm::RequireFinite(const char* property, double value) {
  if (!std::isfinite(value)) {
    throw gyre::Error(Text(property, " is ", value, ". Set it to a finite number."));
  }
}

void vtkGyreAlgorithm::RequirePositive(const char* property, double value, double high) {
  if (!(value > 0 && value <= high)) {
    throw gyre::Error(Text(property, " is ", value, ". Set it to a number above 0",
                           high < VTK_DOUBLE_MAX ? Text(", and at most ", high) : "", "."));
  }
}

void vtkGyreAlgorithm::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Device: " << this->Device << "\n";
  os << indent << "DeviceIndex: " << this->DeviceIndex << "\n";
  os << indent << "Precision: " << this->Precision << "\n";
  os << indent << "NumberOfThreads: " << this->NumberOfThreads << "\n";
  os << indent << "DeviceMemoryLimit: " << this->DeviceMemoryLimit << "\n";
  os << indent << "LastDevice: " << this->LastDevice << "\n";
}
