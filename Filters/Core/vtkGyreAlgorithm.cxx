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

#include <optional>

using gyre::Outcome;

namespace {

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
    this->CheckProperties();
    return this->EstimateCoreSeconds(inputs);
  };
  job.execute = [&] { this->Execute(inputs, outputs); };
  job.progress = [this](double fraction) {
    this->UpdateProgress(fraction);
    return !this->CheckAbort();
  };
  gyre::ControllerCommunicator ranks(this->GetController());
  const gyre::AlgorithmProperties& given = this->Properties;
  const gyre::DeviceSettings settings{static_cast<gyre::DeviceRequest>(given.device), given.deviceIndex,
                                      given.numberOfThreads, given.deviceMemoryLimit};
  const gyre::UpdateReport report = this->State->updater.Update(job, settings, ranks);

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
  // If this returned 0, the pipeline would keep this request's extent, and the next valid request could fail.
  return 1;
}

void vtkGyreAlgorithm::Warn(const std::string& text) {
  gyre::Warn(text);
}

gyre::ScalarType vtkGyreAlgorithm::ResultType(bool inputIsSingle) const {
  const bool isSingle = this->Properties.precision == Precision::Auto
                            ? inputIsSingle
                            : this->Properties.precision == Precision::Single;
  return isSingle ? gyre::ScalarType::Float32 : gyre::ScalarType::Float64;
}
