#include "vtkGyreAlgorithm.h"

#include "Core/ControllerCommunicator.h"
#include "Core/DeviceChoice.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Core/Exec/Run.h"
#include "Core/MeshCache.h"
#include "Core/NodeShare.h"
#include "Core/UpdateLock.h"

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

struct RankReport {
  double timings[5];
  double peakMebibytes;
};

} // namespace

struct vtkGyreAlgorithm::Internals {
  std::optional<vtkSmartPointer<vtkMultiProcessController>> controller;
  std::vector<gyre::HostBlock> lastResults;
  std::vector<std::string> warnings;
  /// The size of the work and the memory limit with which the GPU last failed, so as not to try again.
  std::pair<double, int> gpuFailedFor{-1, 0};
};

/// One RequestData(): attempts until all ranks are done, or one has failed.
class vtkGyreAlgorithm::Request {
public:
  Request(vtkGyreAlgorithm& algorithm, vtkInformationVector** inputs, vtkInformationVector* outputs)
      : algorithm_(algorithm), state_(*algorithm.State), inputs_(inputs), outputs_(outputs),
        ranks_(algorithm.GetController()) {}

  bool Run() {
    share_ = gyre::FindNodeShare(ranks_);
    Outcome outcome = Outcome::Retry;
    while (outcome == Outcome::Retry) {
      ClearOutputs();
      state_.warnings = fallbackNotes_;
      outcome = Attempt();
    }
    // Releasing waits for the GPU, which an abort must not do.
    if (outcome != Outcome::Aborted &&
        (algorithm_.DeviceMemoryLimit > 0 || outcome != Outcome::Done || !fallbackNotes_.empty())) {
      gyre::gpu::ReleaseIdleMemory();
    }
    if (outcome == Outcome::Done) {
      PublishReport();
      ShowWarnings();
      return true;
    }
    ClearOutputs();
    state_.lastResults.clear();
    algorithm_.LastDevice.clear();
    if (outcome == Outcome::Aborted) {
      algorithm_.SetAbortOutput(true);
      return true;
    }
    ShowError();
    return false;
  }

private:
  Outcome Attempt() {
    try {
      ExecuteOnChosenDevice();
      ranks_.Agree();
      return Outcome::Done;
    } catch (const gyre::PeerStopped& stopped) {
      return stopped.worst;
    } catch (const gyre::Aborted&) {
      return ranks_.Announce(Outcome::Aborted);
    } catch (const gyre::GpuUnavailable& cause) {
      return ranks_.Announce(Recover(cause));
    } catch (const std::bad_alloc&) {
      error_ = "Out of host memory. Use a smaller mesh, or MPI ranks on more nodes.";
    } catch (const std::exception& cause) {
      error_ = cause.what();
    }
    return ranks_.Announce(Outcome::Failed);
  }

  Outcome Recover(const gyre::GpuUnavailable& cause) {
    const bool isFull = dynamic_cast<const gyre::GpuOutOfMemory*>(&cause) != nullptr;
    // Meshes kept for other filters may be all that is in the way.
    if (isFull && gyre::DropCachedMeshes(gpuIndex_) && !droppedMeshes_) {
      droppedMeshes_ = true;
      return Outcome::Retry;
    }
    if (algorithm_.Device == DEVICE_AUTO) {
      state_.gpuFailedFor = {coreSeconds_, algorithm_.DeviceMemoryLimit};
      fallbackNotes_.push_back(Text(cause.what(), " Falling back to the CPU."));
      return Outcome::Retry;
    }
    error_ =
        Text(cause.what(), " Set Device to Auto or CPU", isFull ? ", or use more GPUs through MPI." : ".");
    return Outcome::Failed;
  }

  bool GpuPays(int threads) const {
    return state_.gpuFailedFor != std::pair(coreSeconds_, algorithm_.DeviceMemoryLimit) &&
           gyre::AutoDevice::Instance().WantsGpu(algorithm_.GetClassName(), coreSeconds_, threads,
                                                 gyre::gpu::IsStarted(gyre::kNone)) &&
           gyre::gpu::Probe().count > 0;
  }

  gyre::RunOptions ChooseOptions() {
    RequireInRange("Device", algorithm_.Device, DEVICE_AUTO, DEVICE_CUDA);
    RequireInRange("DeviceIndex", algorithm_.DeviceIndex, -1, VTK_INT_MAX);
    RequireInRange("Precision", algorithm_.Precision, PRECISION_AUTO, PRECISION_DOUBLE);
    RequireInRange("NumberOfThreads", algorithm_.NumberOfThreads, 0, kMaxThreads);
    RequireInRange("DeviceMemoryLimit", algorithm_.DeviceMemoryLimit, 0, VTK_INT_MAX);
    gyre::RunOptions options;
    options.threads = algorithm_.NumberOfThreads > 0 ? algorithm_.NumberOfThreads : share_.threads;
    coreSeconds_ = algorithm_.EstimateCoreSeconds(inputs_);
    if (algorithm_.Device == DEVICE_CUDA || (algorithm_.Device == DEVICE_AUTO && GpuPays(options.threads))) {
      const int gpuCount = std::max(gyre::gpu::Probe().count, 1);
      gpuIndex_ = algorithm_.DeviceIndex >= 0 ? algorithm_.DeviceIndex : share_.localRank % gpuCount;
      options.device = gyre::Device::Cuda;
      options.gpuIndex = gpuIndex_;
    }
    options.gpuMemoryLimit = algorithm_.DeviceMemoryLimit * gyre::kMebibyte;
    options.communicator = algorithm_.SharesWorkAmongRanks() ? &ranks_ : nullptr;
    options.progress = [this](double fraction) {
      algorithm_.UpdateProgress(fraction);
      return !algorithm_.CheckAbort();
    };
    for (gyre::HostBlock& block : std::exchange(state_.lastResults, {})) {
      if (block.memory.use_count() == 1) {
        options.spareResults.push_back(std::move(block));
      }
    }
    return options;
  }

  void ExecuteOnChosenDevice() {
    gyre::Run run(ChooseOptions());
    const gyre::Stopwatch watch;
    algorithm_.Execute(inputs_, outputs_);
    const gyre::Timings& times = run.Times();
    const double compute = std::max(watch.Seconds() - times.moving, 0.0);
    report_ = {{times.convert, times.upload, compute, times.download, total_.Seconds()},
               static_cast<double>(run.PeakBytes()) / gyre::kMebibyte};
    state_.lastResults = run.Results();
    if (run.OnDevice() == gyre::Device::Cuda) {
      algorithm_.LastDevice = gyre::GpuLabel(gyre::gpu::Name(gpuIndex_));
      return;
    }
    algorithm_.LastDevice = gyre::CpuLabel(run.Threads());
    if (algorithm_.Device == DEVICE_AUTO) {
      gyre::AutoDevice::Instance().NoteCpuUpdate(algorithm_.GetClassName(), coreSeconds_, run.Threads());
    }
  }

  void ClearOutputs() {
    for (int port = 0; port < outputs_->GetNumberOfInformationObjects(); ++port) {
      if (vtkDataObject* output = vtkDataObject::GetData(outputs_, port)) {
        output->Initialize();
      }
    }
  }

  void PublishReport() {
    const RankReport worst = ranks_.AllReduce(report_, [](const RankReport& a, const RankReport& b) {
      RankReport slower = b.timings[4] > a.timings[4] ? b : a;
      slower.peakMebibytes = std::max(a.peakMebibytes, b.peakMebibytes);
      return slower;
    });
    std::copy_n(worst.timings, 5, algorithm_.LastTimings);
    algorithm_.LastPeakMemory = worst.peakMebibytes;
  }

  std::vector<std::string> GatherText(const std::string& mine) {
    std::vector<std::string> all;
    for (const gyre::Bytes& text : ranks_.AllGatherLists(gyre::Bytes(mine.begin(), mine.end()))) {
      all.emplace_back(text.begin(), text.end());
    }
    return all;
  }

  void ShowWarnings() {
    if (!ranks_.Any(!state_.warnings.empty())) {
      return;
    }
    std::string joined;
    for (const std::string& warning : state_.warnings) {
      joined += warning;
    }
    const std::vector<std::string> all = GatherText(joined);
    for (const std::string& warning : state_.warnings) {
      const auto hasIt = [&](const std::string& text) { return text.find(warning) != std::string::npos; };
      if (std::none_of(all.begin(), all.begin() + ranks_.Rank(), hasIt)) {
        vtkWarningWithObjectMacro(&algorithm_, << warning);
      }
    }
  }

  /// Every rank shows the cause, since a script or client may watch only one of them.
  void ShowError() {
    const std::vector<std::string> all = GatherText(error_);
    const auto first =
        std::find_if(all.begin(), all.end(), [](const std::string& text) { return !text.empty(); });
    if (error_.empty() && first != all.end()) {
      error_ = Text("On rank ", first - all.begin(), ": ", *first);
    }
    vtkErrorWithObjectMacro(&algorithm_, << error_);
  }

  vtkGyreAlgorithm& algorithm_;
  Internals& state_;
  vtkInformationVector** inputs_;
  vtkInformationVector* outputs_;
  gyre::ControllerCommunicator ranks_;
  gyre::Stopwatch total_;
  gyre::NodeShare share_;
  double coreSeconds_ = 0;
  int gpuIndex_ = 0;
  bool droppedMeshes_ = false;
  std::vector<std::string> fallbackNotes_;
  std::string error_;
  RankReport report_{};
};

vtkGyreAlgorithm::vtkGyreAlgorithm() : State(std::make_unique<Internals>()) {}

vtkGyreAlgorithm::~vtkGyreAlgorithm() {
  const auto lock = gyre::LockUpdates();
  gyre::gpu::ReleaseIdleMemory();
}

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
  const auto lock = gyre::LockUpdates();
  bool succeeded = false;
  try {
    succeeded = Request(*this, inputs, outputs).Run();
  } catch (const std::exception& cause) {
    vtkErrorMacro(<< cause.what());
  }
  this->SetErrorCode(succeeded ? vtkErrorCode::NoError : vtkErrorCode::UserError);
  // After a 0 the pipeline keeps this request's extent, here and downstream, and the next valid one can fail.
  return 1;
}

void vtkGyreAlgorithm::Warn(const std::string& text) {
  std::vector<std::string>& warnings = this->State->warnings;
  if (std::find(warnings.begin(), warnings.end(), text) == warnings.end()) {
    warnings.push_back(text);
  }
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
