#include "Runtime/Update.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/KeptMemory.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/MeshCache.h"
#include "Runtime/NodeShare.h"
#include "Runtime/UpdateLock.h"

#include <utility>

namespace gyre {
namespace {

/// The warnings of the innermost update. A filter that steps through time updates the filters upstream of it.
thread_local std::vector<std::string>* currentWarnings = nullptr;

} // namespace

/// Tries one job until all ranks are done, or one has failed.
class Updater::Attempts {
public:
  Attempts(Updater& updater, const Job& job, const DeviceSettings& settings, Communicator& ranks)
      : updater_(updater), job_(job), settings_(settings), ranks_(ranks),
        outerWarnings_(std::exchange(currentWarnings, &warnings_)) {}
  ~Attempts() { currentWarnings = outerWarnings_; }
  Attempts(const Attempts&) = delete;
  Attempts& operator=(const Attempts&) = delete;

  UpdateReport UntilSettled() {
    share_ = FindNodeShare(ranks_);
    Outcome outcome = Outcome::Retry;
    while (outcome == Outcome::Retry) {
      warnings_ = fallbackNotes_;
      outcome = Attempt();
    }
    // Releasing waits for the GPU, which an abort must not do.
    if (outcome != Outcome::Aborted &&
        (settings_.memoryLimit > 0 || outcome != Outcome::Done || !fallbackNotes_.empty())) {
      gpu::ReleaseIdleMemory();
    }
    if (outcome == Outcome::Done) {
      std::vector<std::string> warnings = WarningsToShow();
      return {outcome, {}, std::move(warnings), device_, WorstCost()};
    }
    updater_.lastResults_.clear();
    updater_.kept_.clear();
    return {outcome, outcome == Outcome::Failed ? ErrorToShow() : ""};
  }

private:
  Outcome Attempt() {
    try {
      ExecuteOnChosenDevice();
      ranks_.Agree();
      return Outcome::Done;
    } catch (const PeerStopped& stopped) {
      return stopped.worst;
    } catch (const Aborted&) {
      return ranks_.Announce(Outcome::Aborted);
    } catch (const GpuUnavailable& cause) {
      return ranks_.Announce(Recover(cause));
    } catch (const std::bad_alloc&) {
      error_ = "Out of host memory. Use a smaller mesh, or MPI ranks on more nodes.";
    } catch (const std::exception& cause) {
      error_ = cause.what();
    }
    return ranks_.Announce(Outcome::Failed);
  }

  std::pair<double, int> SizeAndLimit() const { return {coreSeconds_, settings_.memoryLimit}; }

  Outcome Recover(const GpuUnavailable& cause) {
    const bool isFull = dynamic_cast<const GpuOutOfMemory*>(&cause) != nullptr;
    if (isFull) {
      DropKeptItems(gpuIndex_);
    }
    if (isFull && std::exchange(updater_.keepingFailedFor_, SizeAndLimit()) != SizeAndLimit()) {
      return Outcome::Retry;
    }
    // Meshes kept for other filters may be all that is in the way.
    if (isFull && DropCachedMeshes(gpuIndex_) && !droppedMeshes_) {
      droppedMeshes_ = true;
      return Outcome::Retry;
    }
    if (settings_.device == DeviceRequest::Auto) {
      updater_.gpuFailedFor_ = SizeAndLimit();
      fallbackNotes_.push_back(Text(cause.what(), " Falling back to the CPU."));
      return Outcome::Retry;
    }
    error_ =
        Text(cause.what(), " Set Device to Auto or CPU", isFull ? ", or use more GPUs through MPI." : ".");
    return Outcome::Failed;
  }

  bool GpuPays(int threads) const {
    return updater_.gpuFailedFor_ != SizeAndLimit() &&
           AutoDevice::Instance().WantsGpu(job_.kind, coreSeconds_, threads, gpu::IsStarted(kNone)) &&
           gpu::Probe().count > 0;
  }

  RunOptions ChooseOptions() {
    coreSeconds_ = job_.plan();
    RunOptions options;
    options.threads = settings_.threads > 0 ? settings_.threads : share_.threads;
    if (settings_.device == DeviceRequest::Cuda ||
        (settings_.device == DeviceRequest::Auto && GpuPays(options.threads))) {
      const int gpuCount = std::max(gpu::Probe().count, 1);
      gpuIndex_ = settings_.gpuIndex >= 0 ? settings_.gpuIndex : share_.localRank % gpuCount;
      options.device = Device::Cuda;
      options.gpuIndex = gpuIndex_;
    }
    options.gpuMemoryLimit = settings_.memoryLimit * kMebibyte;
    options.communicator = job_.sharesWorkAmongRanks ? &ranks_ : nullptr;
    options.progress = job_.progress;
    options.keepsItems = updater_.keepingFailedFor_ != SizeAndLimit();
    for (HostBlock& block : std::exchange(updater_.lastResults_, {})) {
      if (block.memory.use_count() == 1) {
        options.spareResults.push_back(std::move(block));
      }
    }
    return options;
  }

  void ExecuteOnChosenDevice() {
    Run run(ChooseOptions());
    const Stopwatch watch;
    job_.execute();
    const Timings& times = run.Times();
    const double compute = std::max(watch.Seconds() - times.moving, 0.0);
    cost_ = {{times.convert, times.upload, compute, times.download, total_.Seconds()},
             static_cast<double>(run.PeakBytes()) / kMebibyte};
    updater_.lastResults_ = run.Results();
    updater_.kept_ = std::move(run.Kept());
    if (run.OnDevice() == Device::Cuda) {
      device_ = GpuLabel(gpu::Name(gpuIndex_));
      return;
    }
    device_ = CpuLabel(run.Threads());
    if (settings_.device == DeviceRequest::Auto) {
      AutoDevice::Instance().NoteCpuUpdate(job_.kind, coreSeconds_, run.Threads());
    }
  }

  UpdateCost WorstCost() {
    return ranks_.AllReduce(cost_, [](const UpdateCost& a, const UpdateCost& b) {
      UpdateCost slower = b.timings.back() > a.timings.back() ? b : a;
      slower.peakMebibytes = std::max(a.peakMebibytes, b.peakMebibytes);
      return slower;
    });
  }

  std::vector<std::string> GatherText(const std::string& mine) {
    std::vector<std::string> all;
    for (const Bytes& text : ranks_.AllGatherLists(Bytes(mine.begin(), mine.end()))) {
      all.emplace_back(text.begin(), text.end());
    }
    return all;
  }

  std::vector<std::string> WarningsToShow() {
    if (!ranks_.Any(!warnings_.empty())) {
      return {};
    }
    std::string joined;
    for (const std::string& warning : warnings_) {
      joined += warning;
    }
    const std::vector<std::string> all = GatherText(joined);
    std::vector<std::string> shown;
    for (const std::string& warning : warnings_) {
      const auto hasIt = [&](const std::string& text) { return text.find(warning) != std::string::npos; };
      if (std::none_of(all.begin(), all.begin() + ranks_.Rank(), hasIt)) {
        shown.push_back(warning);
      }
    }
    return shown;
  }

  std::string ErrorToShow() {
    const std::vector<std::string> all = GatherText(error_);
    const auto first =
        std::find_if(all.begin(), all.end(), [](const std::string& text) { return !text.empty(); });
    return error_.empty() && first != all.end() ? Text("On rank ", first - all.begin(), ": ", *first)
                                                : error_;
  }

  Updater& updater_;
  const Job& job_;
  const DeviceSettings& settings_;
  Communicator& ranks_;
  std::vector<std::string> warnings_;
  std::vector<std::string>* outerWarnings_;
  Stopwatch total_;
  NodeShare share_;
  double coreSeconds_ = 0;
  int gpuIndex_ = 0;
  bool droppedMeshes_ = false;
  std::vector<std::string> fallbackNotes_;
  std::string error_;
  std::string device_;
  UpdateCost cost_;
};

Updater::~Updater() {
  const UpdateLock lock;
  kept_.clear();
  gpu::ReleaseIdleMemory();
}

UpdateReport Updater::Update(const Job& job, const DeviceSettings& settings, Communicator& ranks) {
  const UpdateLock lock;
  try {
    return Attempts(*this, job, settings, ranks).UntilSettled();
  } catch (const std::exception& cause) {
    return {Outcome::Failed, cause.what()};
  }
}

void Warn(const std::string& text) {
  if (currentWarnings != nullptr &&
      std::find(currentWarnings->begin(), currentWarnings->end(), text) == currentWarnings->end()) {
    currentWarnings->push_back(text);
  }
}

} // namespace gyre
