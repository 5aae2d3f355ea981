#define GYRE_CUDA_HOST_CODE
#include "Core/Exec/Cuda/Context.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Memory/Memory.h"
#include "Core/Exec/Memory/PinnedResults.h"

#include <atomic>
#include <cstring>

namespace gyre::on_cuda {
namespace {

// More threads than this add pinned memory and no bandwidth.
constexpr std::size_t kMaxLanes = 16;
// A transfer reports progress, and can be aborted, after each batch of this many slots.
constexpr std::size_t kSlotsPerBatch = 1024;
// Transfers up to this size take no longer than a launch, and count as computing.
constexpr std::size_t kFewBytes = Mailbox::kBytes;

std::size_t UsableLanes() {
  return std::min<std::size_t>(kMaxLanes, Run::Current().Threads());
}

void AddLanes(Context& context, std::size_t wanted) {
  const std::size_t missing = wanted - std::min(wanted, context.lanes.size());
  if (missing == 0) {
    return;
  }
  void* memory = nullptr;
  Check(cudaMallocHost(&memory, missing * 2 * Lane::kSlotBytes), "pinning host memory");
  char* next = static_cast<char*>(memory);
  for (std::size_t i = 0; i < missing; ++i) {
    Lane lane{};
    for (int slot = 0; slot < 2; ++slot, next += Lane::kSlotBytes) {
      lane.slots[slot] = next;
      Check(cudaEventCreateWithFlags(&lane.moved[slot], cudaEventDisableTiming), "making an event");
    }
    context.lanes.push_back(lane);
  }
}

/// The part of a transfer that fits one staging slot.
struct Chunk {
  std::size_t index;
  char* slot;
  cudaEvent_t moved;
};

/// Takes each chunk through begin() and then finish(), with two in flight on each thread. A thread takes
/// `run` neighbouring chunks at once. Returns the threads used.
std::size_t Pipeline(std::size_t chunks, std::size_t run, const std::function<void(const Chunk&)>& begin,
                     const std::function<void(const Chunk&)>& finish) {
  const int gpuIndex = Run::Current().GpuIndex();
  Context& context = ContextOf(gpuIndex);
  const std::size_t lanes = std::min(UsableLanes(), DivideRoundingUp(chunks, run));
  AddLanes(context, lanes);
  for (std::size_t start = 0; start < chunks; start += kSlotsPerBatch) {
    Run::Current().Poll();
    const std::size_t end = std::min(chunks, start + kSlotsPerBatch);
    std::atomic<std::size_t> next{start};
    RunTasks(lanes, [&](std::size_t laneIndex) {
      Check(cudaSetDevice(gpuIndex), "selecting the GPU");
      const Lane& lane = context.lanes[laneIndex];
      Chunk pending{};
      std::size_t slot = 0;
      for (std::size_t first = next.fetch_add(run); first < end; first = next.fetch_add(run)) {
        for (std::size_t index = first; index < std::min(first + run, end); ++index, slot ^= 1) {
          const Chunk chunk{index, lane.slots[slot], lane.moved[slot]};
          begin(chunk);
          if (pending.slot != nullptr) {
            finish(pending);
          }
          pending = chunk;
        }
      }
      if (pending.slot != nullptr) {
        finish(pending);
      }
    });
  }
  return lanes;
}

/// The driver copies so few bytes into its queue, so nothing waits.
void UploadFew(void* target, std::size_t rows, std::size_t rowBytes, const RowReader& read) {
  Bytes bytes(rows * rowBytes);
  read(0, rows, bytes.data());
  Check(cudaMemcpyAsync(target, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, Stream()), "uploading");
}

/// Returns while the last chunks still move, with the seconds that a thread has spent on reading.
double UploadThroughSlots(char* target, std::size_t rows, std::size_t rowBytes, const RowReader& read) {
  // All lanes get as many chunks, but not so short ones that the driver's 15 us for each would dominate.
  const std::size_t slotRows = Lane::kSlotBytes / rowBytes;
  const std::size_t evenChunks = DivideRoundingUp(rows, UsableLanes() * slotRows) * UsableLanes();
  const std::size_t chunkRows = std::max(DivideRoundingUp(rows, evenChunks), DivideRoundingUp(slotRows, 4));
  cudaStream_t stream = Stream();
  std::atomic<std::int64_t> nanoseconds{0};
  const auto convertAndSend = [&](const Chunk& chunk) {
    const std::size_t first = chunk.index * chunkRows;
    const std::size_t count = std::min(chunkRows, rows - first);
    Check(cudaEventSynchronize(chunk.moved), "uploading");
    const Stopwatch converting;
    read(first, count, chunk.slot);
    nanoseconds += static_cast<std::int64_t>(converting.Seconds() * 1e9);
    Check(cudaMemcpyAsync(target + first * rowBytes, chunk.slot, count * rowBytes, cudaMemcpyHostToDevice,
                          stream),
          "uploading");
    Check(cudaEventRecord(chunk.moved, stream), "uploading");
  };
  const std::size_t lanes =
      Pipeline(DivideRoundingUp(rows, chunkRows), 1, convertAndSend, [](const Chunk&) {});
  return 1e-9 * static_cast<double>(nanoseconds) / static_cast<double>(lanes);
}

/// It waits once, for the kernels and the copy together.
void DownloadFew(void* host, const void* source, std::size_t bytes) {
  const Mailbox mailbox;
  Check(cudaMemcpyAsync(mailbox.Memory(), source, bytes, cudaMemcpyDeviceToHost, Stream()), "downloading");
  gpu::Synchronize();
  std::memcpy(host, mailbox.Memory(), bytes);
}

void DownloadToPinned(char* host, const char* source, std::size_t bytes) {
  constexpr std::size_t kBatchBytes = kSlotsPerBatch * Lane::kSlotBytes;
  for (std::size_t at = 0; at < bytes; at += kBatchBytes) {
    Run::Current().Poll();
    Check(cudaMemcpyAsync(host + at, source + at, std::min(kBatchBytes, bytes - at), cudaMemcpyDeviceToHost,
                          Stream()),
          "downloading");
    // An abort must not free the memory while it is written.
    Check(cudaStreamSynchronize(Stream()), "downloading");
  }
}

void DownloadThroughSlots(char* host, const char* source, std::size_t bytes) {
  cudaStream_t stream = Stream();
  const auto sizeOf = [bytes](const Chunk& chunk) {
    return std::min(Lane::kSlotBytes, bytes - chunk.index * Lane::kSlotBytes);
  };
  const auto request = [&](const Chunk& chunk) {
    Check(cudaMemcpyAsync(chunk.slot, source + chunk.index * Lane::kSlotBytes, sizeOf(chunk),
                          cudaMemcpyDeviceToHost, stream),
          "downloading");
    Check(cudaEventRecord(chunk.moved, stream), "downloading");
  };
  const auto drain = [&](const Chunk& chunk) {
    Check(cudaEventSynchronize(chunk.moved), "downloading");
    std::memcpy(host + chunk.index * Lane::kSlotBytes, chunk.slot, sizeOf(chunk));
  };
  // With two chunks at once, one thread alone faults in a huge page.
  Pipeline(DivideRoundingUp(bytes, Lane::kSlotBytes), 2, request, drain);
}

} // namespace

void UploadRows(void* target, std::size_t rows, std::size_t rowBytes, const RowReader& read) {
  if (rows == 0) {
    return;
  }
  if (rows * rowBytes <= kFewBytes) {
    UploadFew(target, rows, rowBytes, read);
    return;
  }
  if (rowBytes > Lane::kSlotBytes) {
    throw GpuUnavailable("One tuple of this array is larger than a GPU transfer slot (1 MiB).");
  }
  const ProfiledStep step("upload");
  const Stopwatch watch;
  Timings& times = Run::Current().Times();
  times.convert += UploadThroughSlots(static_cast<char*>(target), rows, rowBytes, read);
  times.upload += watch.Seconds();
  times.moving += watch.Seconds();
}

void DownloadBytes(void* host, const void* source, std::size_t bytes) {
  if (bytes == 0) {
    return;
  }
  if (bytes <= kFewBytes) {
    DownloadFew(host, source, bytes);
    return;
  }
  gpu::Synchronize();
  const ProfiledStep step("download");
  const Stopwatch watch;
  (PrepareForDownload(host, bytes) ? DownloadToPinned : DownloadThroughSlots)(
      static_cast<char*>(host), static_cast<const char*>(source), bytes);
  Timings& times = Run::Current().Times();
  times.download += watch.Seconds();
  times.moving += watch.Seconds();
}

} // namespace gyre::on_cuda
