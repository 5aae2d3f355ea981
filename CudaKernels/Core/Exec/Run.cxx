#include "Core/Exec/Run.h"

#include "Core/Exec/Compiler.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Core/Exec/Memory/PinnedResults.h"

#include <cstdio>
#include <cstdlib>

namespace gyre {
namespace {

thread_local Run* currentRun = nullptr;

constexpr double kSecondsBetweenPolls = 0.05;

std::size_t BytesInUse(int gpuIndex) {
  return MemoryLedger::Held(gpuIndex) + gpu::StackBytes(gpuIndex);
}

/// A surface changes its size a little with each time step, and should still fit the last one's memory.
std::size_t RoundedUpForReuse(std::size_t bytes) {
  const std::size_t unit = std::min(std::size_t{1} << std::max(BitsFor(bytes) - 3, 0), 4 * kMebibyte);
  return DivideRoundingUp(bytes, unit) * unit;
}

} // namespace

Run::Run(RunOptions options)
    : options_(std::move(options)), outer_(currentRun),
      hasWideVectors_(HasAvx2() && std::getenv("GYRE_NO_AVX2") == nullptr),
      profiled_(std::getenv("GYRE_PROFILE") != nullptr) {
  if (options_.device == Device::Cuda) {
    previousGpu_ = gpu::Activate(options_.gpuIndex);
  }
  if (options_.gpuMemoryLimit > 0 && gpu::StackBytes(GpuIndex()) > 0) {
    // The kernel stacks of an earlier run must not count against this one's limit.
    gpu::ReleaseIdleMemory();
  }
  peakBytes_ = BytesInUse(GpuIndex());
  currentRun = this;
}

Run::~Run() {
  currentRun = outer_;
  if (options_.device == Device::Cuda) {
    gpu::Restore(previousGpu_);
  }
  for (const Step& step : steps_) {
    std::fprintf(stderr, "gyre: %9.3f ms %5d x  %s\n", 1e3 * step.seconds, step.calls, step.label.c_str());
  }
}

Run& Run::Current() {
  if (currentRun == nullptr) {
    throw std::logic_error("Gyre's kernels need a Run on the calling thread.");
  }
  return *currentRun;
}

bool Run::IsAnyCurrent() {
  return currentRun != nullptr;
}

void Run::PollIfAny() {
  if (currentRun != nullptr) {
    currentRun->Poll();
  }
}

void Run::BeginRound(double startFraction, double endFraction) {
  roundStart_ = stageEnd_ = startFraction;
  roundEnd_ = endFraction;
}

void Run::BeginStage(double endFraction) {
  progress_ = stageEnd_;
  stageEnd_ = std::max(stageEnd_, roundStart_ + (roundEnd_ - roundStart_) * endFraction);
  if (options_.progress && !options_.progress(progress_)) {
    throw Aborted();
  }
}

void Run::Poll() {
  if (!options_.progress || sincePoll_.Seconds() < kSecondsBetweenPolls) {
    return;
  }
  sincePoll_ = {};
  progress_ += 0.1 * (stageEnd_ - progress_);
  if (!options_.progress(progress_)) {
    throw Aborted();
  }
}

void Run::AdmitBuffer(std::size_t bytes) {
  const std::size_t total = BytesInUse(GpuIndex()) + bytes;
  const std::size_t limit = options_.gpuMemoryLimit;
  if (options_.device == Device::Cuda && limit > 0 && total > limit) {
    throw GpuOutOfMemory(Text("Out of GPU memory: this needs at least ", DivideRoundingUp(total, kMebibyte),
                              " MiB, and DeviceMemoryLimit is ", limit / kMebibyte, " MiB."));
  }
  peakBytes_ = std::max(peakBytes_, total);
}

std::size_t Run::RoomLeft() const {
  const std::size_t limit = options_.gpuMemoryLimit > 0 ? options_.gpuMemoryLimit : SIZE_MAX;
  if (options_.device == Device::Cpu) {
    return limit;
  }
  return std::min(gpu::FreeMemory(), limit - std::min(limit, BytesInUse(GpuIndex())));
}

HostArray Run::AllocateResult(std::size_t rows, int width, ScalarType type) {
  const std::size_t bytes = RoundedUpForReuse(rows * width * SizeOf(type));
  const ProfiledStep step("allocate results");
  std::vector<HostBlock>& spares = options_.spareResults;
  const auto spare = std::find_if(spares.begin(), spares.end(),
                                  [bytes](const HostBlock& block) { return block.bytes == bytes; });
  if (spare != spares.end()) {
    results_.push_back(std::move(*spare));
    spares.erase(spare);
  } else {
    spares.clear();
    results_.push_back({OnDevice() == Device::Cuda ? AllocateGpuResult(bytes)
                                                   : std::shared_ptr<void>(AllocateHost(bytes), FreeHost),
                        bytes});
  }
  return {results_.back().memory, type, rows, width};
}

void Run::RecordStep(const char* label, double seconds) {
  const auto step =
      std::find_if(steps_.begin(), steps_.end(), [label](const Step& known) { return known.label == label; });
  if (step == steps_.end()) {
    steps_.push_back({label, 1, seconds});
  } else {
    step->calls += 1;
    step->seconds += seconds;
  }
}

ProfiledStep::~ProfiledStep() {
  if (currentRun == nullptr || !currentRun->IsProfiled()) {
    return;
  }
  try {
    if (currentRun->OnDevice() == Device::Cuda) {
      gpu::Synchronize();
    }
    currentRun->RecordStep(label_, watch_.Seconds());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gyre: %s: %s\n", label_, error.what());
  }
}

} // namespace gyre
