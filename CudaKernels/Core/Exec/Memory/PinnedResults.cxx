#include "Core/Exec/Memory/PinnedResults.h"

#include "Core/Exec/Gpu.h"
#include "Core/Exec/Run.h"
#include "Core/Exec/System/MachineMemory.h"
#include "Core/Exec/System/System.h"

#include <atomic>
#include <list>
#include <mutex>
#include <utility>

namespace gyre {
namespace {

constexpr std::size_t kSmallestBlock = 2 * kMebibyte;
/// At most these fractions of the machine's memory wait, and are pinned.
constexpr std::size_t kIdleDivisor = 64;
constexpr std::size_t kPinnedDivisor = 4;

std::atomic<unsigned> forks{0};

struct Block {
  char* memory;
  std::size_t bytes;
  bool isIdle = false;
  bool wasFilled = false;
  /// kNone unless it is pinned.
  int gpuIndex = kNone;
  unsigned forksBeforePinning = 0;

  void Unpin() {
    if (gpuIndex != kNone) {
      gpu::Unpin(memory, gpuIndex);
      gpuIndex = kNone;
    }
  }
};

class Pool {
public:
  /// Null if no idle block is large enough, and at most a quarter larger.
  void* TakeIdle(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    Block* best = nullptr;
    for (Block& block : blocks_) {
      const bool fits = block.isIdle && block.bytes >= bytes && block.bytes <= bytes + bytes / 4;
      best = fits && (best == nullptr || block.bytes <= best->bytes) ? &block : best;
    }
    if (best == nullptr) {
      return nullptr;
    }
    best->isIdle = false;
    return best->memory;
  }

  void Add(void* memory, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    blocks_.push_back({static_cast<char*>(memory), bytes});
  }

  void Return(void* memory) {
    const std::lock_guard lock(mutex_);
    const auto block = Find(memory, 0);
    if (block == blocks_.end()) {
      FreeHost(memory);
      return;
    }
    block->isIdle = true;
    // One that is too large to wait must not push the others out.
    blocks_.splice(block->bytes > machineBytes_ / kIdleDivisor ? blocks_.begin() : blocks_.end(), blocks_,
                   block);
    FreeOldest(machineBytes_ / kIdleDivisor);
  }

  bool Prepare(void* first, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto block = Find(first, bytes);
    if (block == blocks_.end() || !std::exchange(block->wasFilled, true)) {
      return false;
    }
    // After a fork, a write may have moved a page away from where the GPU knows it.
    if (block->forksBeforePinning != forks) {
      block->Unpin();
    }
    const auto isPinned = [](const Block& each) { return each.gpuIndex != kNone; };
    if (!isPinned(*block) && BytesOf(isPinned) + block->bytes <= machineBytes_ / kPinnedDivisor) {
      const ProfiledStep step("pin results");
      block->forksBeforePinning = forks;
      block->gpuIndex = gpu::Pin(block->memory, block->bytes) ? Run::Current().GpuIndex() : kNone;
    }
    return isPinned(*block);
  }

  void ReleaseIdle() {
    const std::lock_guard lock(mutex_);
    FreeOldest(0);
  }

private:
  std::list<Block>::iterator Find(const void* start, std::size_t bytes) {
    const char* first = static_cast<const char*>(start);
    return std::find_if(blocks_.begin(), blocks_.end(), [&](const Block& block) {
      return first >= block.memory && first < block.memory + block.bytes &&
             first + bytes <= block.memory + block.bytes;
    });
  }

  template <class Test>
  std::size_t BytesOf(const Test& test) const {
    std::size_t bytes = 0;
    for (const Block& block : blocks_) {
      bytes += test(block) ? block.bytes : 0;
    }
    return bytes;
  }

  void FreeOldest(std::size_t idleLimit) {
    std::size_t idle = BytesOf([](const Block& block) { return block.isIdle; });
    for (auto block = blocks_.begin(); idle > idleLimit;) {
      if (!block->isIdle) {
        ++block;
        continue;
      }
      idle -= block->bytes;
      block->Unpin();
      FreeHost(block->memory);
      block = blocks_.erase(block);
    }
  }

  std::mutex mutex_;
  /// Idle ones are in the order of their return.
  std::list<Block> blocks_;
  std::size_t machineBytes_ = ReadMachineMemory().total;
};

/// Never destroyed: results can outlive static objects at exit.
Pool*& ThePool() {
  static Pool* pool = [] {
    // A child starts anew, since another thread may have been changing the parent's.
    system::OnFork(
        nullptr, [] { ++forks; }, [] { ThePool() = new Pool; });
    return new Pool;
  }();
  return pool;
}

} // namespace

std::shared_ptr<void> AllocateGpuResult(std::size_t bytes) {
  if (bytes < kSmallestBlock) {
    return {AllocateHost(bytes), FreeHost};
  }
  const auto giveBack = [](void* memory) { ThePool()->Return(memory); };
  if (void* idle = ThePool()->TakeIdle(bytes)) {
    return {idle, giveBack};
  }
  std::shared_ptr<void> fresh(AllocateHost(bytes), giveBack);
  ThePool()->Add(fresh.get(), bytes);
  return fresh;
}

bool PrepareForDownload(void* first, std::size_t bytes) {
  return ThePool()->Prepare(first, bytes);
}

void ReleaseIdleResults() {
  ThePool()->ReleaseIdle();
}

} // namespace gyre
