#include "Core/Exec/Cuda/Context.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/System/System.h"

#include <nvtx3/nvToolsExt.h>

#include <atomic>

namespace gyre {
namespace {

constexpr int kMaxGpus = 64;
/// The host waits for the GPU after this many launches. Up to twice as many are then queued, and those still
/// run after an abort.
constexpr unsigned kLaunchesPerMilestone = 32;
std::array<on_cuda::Context*, kMaxGpus> contexts{};

struct Stacks {
  /// The number of threads that can be resident on the GPU at once.
  std::size_t threads = 0;
  /// The stack size of a thread in bytes, when the context started and now.
  std::size_t firstDepth = 0;
  std::size_t depth = 0;
};
std::array<Stacks, kMaxGpus> stacks;

/// Becomes non-null, and stays so, once no CUDA call can succeed in this process any more.
std::atomic<const gpu::Inventory*> lost{nullptr};

void LoseGpus(const std::string& why) {
  if (lost == nullptr) {
    lost = new gpu::Inventory{0, why};
  }
}

/// Whether the driver or the hardware ended a kernel that was not itself at fault.
bool IsEndedFromOutside(cudaError_t status) {
  return status == cudaErrorLaunchTimeout || status == cudaErrorECCUncorrectable ||
         status == cudaErrorNvlinkUncorrectable || status == cudaErrorMpsClientTerminated;
}

/// Whether the build has neither machine code for the GPU, nor PTX that its driver can compile.
bool IsForAnotherGpu(cudaError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilerNotFound;
}

gpu::Inventory TakeInventory() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) {
    system::OnFork(nullptr, nullptr,
                   [] { LoseGpus("this process was forked from one that had started CUDA"); });
    return {std::min(count, kMaxGpus), {}};
  }
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) {
    return {0, Text("there is no NVIDIA driver, or it is older than CUDA ", CUDART_VERSION / 1000)};
  }
  return {0, Text("no usable GPU was found (", cudaGetErrorString(status), ")")};
}

void CheckStart(cudaError_t status, int index) {
  if (status != cudaSuccess) {
    cudaGetLastError();
    throw GpuUnavailable(Text("CUDA could not start on GPU ", index, ": ", cudaGetErrorString(status), "."));
  }
}

Stacks MeasureStacks(int index, int processors) {
  int threadsEach = 0;
  std::size_t depth = 0;
  CheckStart(cudaDeviceGetAttribute(&threadsEach, cudaDevAttrMaxThreadsPerMultiProcessor, index), index);
  CheckStart(cudaDeviceGetLimit(&depth, cudaLimitStackSize), index);
  return {static_cast<std::size_t>(processors) * threadsEach, depth, depth};
}

void ShrinkStacks(int index) noexcept {
  int previous = 0;
  if (gpu::StackBytes(index) > 0 && cudaGetDevice(&previous) == cudaSuccess &&
      cudaSetDevice(index) == cudaSuccess) {
    if (cudaDeviceSetLimit(cudaLimitStackSize, stacks[index].firstDepth) == cudaSuccess) {
      stacks[index].depth = stacks[index].firstDepth;
    }
    gpu::Restore(previous);
  }
}

on_cuda::Context* StartContext(int index) {
  on_cuda::Context context;
  CheckStart(cudaDeviceGetAttribute(&context.processors, cudaDevAttrMultiProcessorCount, index), index);
  stacks[index] = MeasureStacks(index, context.processors);
  CheckStart(cudaStreamCreateWithFlags(&context.stream, cudaStreamNonBlocking), index);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = index;
  CheckStart(cudaMemPoolCreate(&context.pool, &properties), index);
  // Freed memory stays in the pool until ReleaseIdleMemory(): asking the driver again costs milliseconds.
  std::uint64_t keepAll = UINT64_MAX;
  CheckStart(cudaMemPoolSetAttribute(context.pool, cudaMemPoolAttrReleaseThreshold, &keepAll), index);
  CheckStart(cudaEventCreateWithFlags(&context.milestone, cudaEventDisableTiming), index);
  return new on_cuda::Context(context);
}

/// Busy-waits, as CUDA's own synchronisation does, but keeps progress and abort alive.
template <class Query>
void PollUntilReady(const Query& query) {
  cudaError_t status = query();
  for (; status == cudaErrorNotReady; status = query()) {
    Run::Current().Poll();
  }
  on_cuda::Check(status, "waiting for the GPU");
}

void KeepQueueShort(on_cuda::Context& context) {
  if (++context.launches % kLaunchesPerMilestone == 0) {
    PollUntilReady([&] { return cudaEventQuery(context.milestone); });
    on_cuda::Check(cudaEventRecord(context.milestone, context.stream), "marking the queue");
  }
}

} // namespace

namespace gpu {

const Inventory& Probe() {
  if (const Inventory* none = lost) {
    return *none;
  }
  static const Inventory inventory = TakeInventory();
  return inventory;
}

Card Describe(int index) {
  const char* what = "describing the GPU";
  cudaDeviceProp properties{};
  on_cuda::Check(cudaGetDeviceProperties(&properties, index), what);
  Card card{properties.name,
            {std::begin(properties.uuid.bytes), std::end(properties.uuid.bytes)},
            properties.totalGlobalMem};
  if (IsStarted(index)) {
    std::size_t free = 0;
    std::size_t total = 0;
    const int previous = Activate(index);
    const cudaError_t status = cudaMemGetInfo(&free, &total);
    Restore(previous);
    on_cuda::Check(status, what);
    std::uint64_t reserved = 0;
    on_cuda::Check(
        cudaMemPoolGetAttribute(contexts[index]->pool, cudaMemPoolAttrReservedMemCurrent, &reserved), what);
    card.freeBytes = free;
    card.pooledBytes = reserved;
  }
  return card;
}

std::string Name(int index) {
  // Reading the properties takes as long as a small update.
  static std::array<std::string, kMaxGpus> names;
  if (names.at(index).empty()) {
    names[index] = Describe(index).name;
  }
  return names[index];
}

int SlowdownOfDoubles(int index) {
  int ratio = 1;
  on_cuda::Check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, index),
                 "describing the GPU");
  return ratio;
}

bool IsStarted(int index) {
  if (lost != nullptr) {
    return false;
  }
  if (index == kNone) {
    return std::any_of(contexts.begin(), contexts.end(),
                       [](const auto* context) { return context != nullptr; });
  }
  return index < kMaxGpus && contexts[index] != nullptr;
}

int Activate(int index) {
  const Inventory& inventory = Probe();
  if (inventory.count == 0) {
    throw GpuUnavailable(Text("CUDA is not available: ", inventory.whyNone, "."));
  }
  if (index >= inventory.count) {
    throw GpuUnavailable(
        Text("DeviceIndex is ", index, ", but the highest GPU index is ", inventory.count - 1, "."));
  }
  int previous = 0;
  CheckStart(cudaGetDevice(&previous), index);
  CheckStart(cudaSetDevice(index), index);
  if (contexts[index] == nullptr) {
    contexts[index] = StartContext(index);
  }
  return previous;
}

void Restore(int previous) noexcept {
  // Selecting a GPU starts a context on it, which another rank's GPU must not pay for.
  if (IsStarted(previous)) {
    cudaSetDevice(previous);
  }
}

void Synchronize() {
  PollUntilReady([stream = on_cuda::Stream()] { return cudaStreamQuery(stream); });
  // A launch raises the depth to what its kernel needs.
  Run& run = Run::Current();
  Stacks& own = stacks[run.GpuIndex()];
  const std::size_t before = own.depth;
  on_cuda::Check(cudaDeviceGetLimit(&own.depth, cudaLimitStackSize), "measuring the kernels' stacks");
  if (own.depth > before) {
    run.AdmitBuffer(0);
  }
}

std::size_t StackBytes(int index) {
  if (index == kNone || stacks[index].depth <= stacks[index].firstDepth) {
    return 0;
  }
  return (stacks[index].depth - stacks[index].firstDepth) * stacks[index].threads;
}

std::size_t FreeMemory() {
  const char* what = "measuring free memory";
  const ProfiledStep step("measure free memory");
  cudaMemPool_t pool = on_cuda::ContextOf(Run::Current().GpuIndex()).pool;
  std::size_t free = 0;
  std::size_t total = 0;
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  on_cuda::Check(cudaMemGetInfo(&free, &total), what);
  on_cuda::Check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved), what);
  on_cuda::Check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used), what);
  return free + reserved - used;
}

void ReleaseIdleMemory() noexcept {
  for (int index = 0; index < kMaxGpus; ++index) {
    if (IsStarted(index) && cudaStreamSynchronize(contexts[index]->stream) == cudaSuccess) {
      cudaMemPoolTrimTo(contexts[index]->pool, 0);
      ShrinkStacks(index);
    }
  }
}

bool Pin(void* memory, std::size_t bytes) noexcept {
  const bool isPinned = cudaHostRegister(memory, bytes, cudaHostRegisterPortable) == cudaSuccess;
  cudaGetLastError();
  return isPinned;
}

void Unpin(void* memory, int index) noexcept {
  int previous = 0;
  if (IsStarted(index) && cudaGetDevice(&previous) == cudaSuccess && cudaSetDevice(index) == cudaSuccess) {
    cudaHostUnregister(memory);
    Restore(previous);
  }
}

} // namespace gpu

namespace on_cuda {

Context& ContextOf(int gpuIndex) {
  return *contexts[gpuIndex];
}

Index CallsInNextLaunch(Index left, int cost) {
  // About 50 ms of tracing on an H100, and twice that on a card with slow doubles.
  constexpr int kCostOnOneProcessor = 1 << 22;
  constexpr int kCallsToFillOne = 256;
  const std::size_t most = static_cast<std::size_t>(ContextOf(Run::Current().GpuIndex()).processors) *
                           std::max(kCostOnOneProcessor / cost, kCallsToFillOne);
  return static_cast<Index>(DivideRoundingUp(left, DivideRoundingUp(left, most)));
}

void Check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();
  const std::string cause = Text(" while ", what, ": ", cudaGetErrorString(status), ".");
  if (status == cudaErrorMemoryAllocation) {
    throw GpuOutOfMemory("Out of GPU memory" + cause);
  }
  if (IsEndedFromOutside(status)) {
    LoseGpus(Text("the driver has ended this process's use of the GPU (", cudaGetErrorString(status),
                  "), until the program is restarted"));
    throw GpuUnavailable("The GPU stopped" + cause);
  }
  if (IsForAnotherGpu(status)) {
    throw GpuUnavailable(
        "This build of Gyre does not suit the GPU (see CMAKE_CUDA_ARCHITECTURES); it failed" + cause);
  }
  throw Error("CUDA failed" + cause + " Set Device to CPU to go on without the GPU.");
}

Mailbox::Mailbox() : context_(ContextOf(Run::Current().GpuIndex())) {
  if (context_.idleMailboxes.empty()) {
    Check(cudaMallocHost(&memory_, kBytes), "pinning host memory");
  } else {
    memory_ = context_.idleMailboxes.back();
    context_.idleMailboxes.pop_back();
  }
}

void AwaitFlag(const volatile int& flag, const std::function<void()>& launches) {
  cudaStream_t stream = Stream();
  try {
    launches();
    PollUntilReady([&] { return flag != 0 ? cudaSuccess : cudaStreamQuery(stream); });
  } catch (...) {
    // The mailbox must not be used again while a kernel may still write it.
    cudaStreamSynchronize(stream);
    throw;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
}

Launch::Launch(const char* label) : label_(label), step_(label) {
  if (Context& context = ContextOf(Run::Current().GpuIndex()); !context.isRecording) {
    Run::Current().Poll();
    KeepQueueShort(context);
  }
  nvtxRangePushA(label);
}

Launch::~Launch() {
  nvtxRangePop();
}

void Launch::Check() const {
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) {
    on_cuda::Check(status, Text("launching \"", label_, "\"").c_str());
  }
}

} // namespace on_cuda
} // namespace gyre
