#include "Core/Exec/Memory/HostMemory.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Core/Exec/System/MachineMemory.h"
#include "Core/Exec/System/System.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

namespace gyre {
namespace {

constexpr std::size_t kHugePage = 2 * kMebibyte;
constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kPage = 4096;
constexpr std::size_t kNeverChecked = kMebibyte;
constexpr std::size_t kAlwaysChecked = 256 * kMebibyte;
/// The available memory is read again once 1/16 of what was last seen has been allocated.
constexpr std::size_t kUncheckedDivisor = 16;

std::atomic<std::int64_t> uncheckedBytesLeft{0};

[[noreturn]] void ThrowOutOfMemory(std::size_t bytes) {
  throw Error(Text("Out of host memory while asking for ", DivideRoundingUp(bytes, kMebibyte),
                   " MiB. Use a smaller mesh, fewer result arrays, or MPI ranks on more nodes."));
}

/// Throws Error unless the bytes fit. Returns whether they take a large share of the available memory.
bool CheckAvailable(std::size_t bytes) {
  if (bytes < kNeverChecked ||
      (bytes < kAlwaysChecked && (uncheckedBytesLeft -= static_cast<std::int64_t>(bytes)) > 0)) {
    return false;
  }
  const MachineMemory state = ReadMachineMemory();
  const std::size_t available = state.total > 0 ? state.available + state.freeSwap : SIZE_MAX;
  uncheckedBytesLeft =
      static_cast<std::int64_t>((available - std::min(available, bytes)) / kUncheckedDivisor);
  if (bytes > available) {
    ThrowOutOfMemory(bytes);
  }
  return bytes > available / kUncheckedDivisor;
}

} // namespace

void RequireHostMemory(std::size_t bytes) {
  CheckAvailable(bytes);
}

void* AllocateHost(std::size_t bytes) {
  const bool isTight = CheckAvailable(bytes);
  const bool huge = bytes >= kHugePage;
  std::unique_ptr<void, void (*)(void*)> memory(
      system::AllocateAligned(std::max<std::size_t>(bytes, 1), huge ? kHugePage : kCacheLine), FreeHost);
  if (memory == nullptr) {
    ThrowOutOfMemory(bytes);
  }
  if (huge) {
    // Faulting in small pages costs more than filling them.
    system::PreferHugePages(memory.get(), bytes);
  }
  // Untouched pages count as free, so results that fit only one at a time would all be granted.
  for (std::size_t at = 0; isTight && at < bytes; at += kPage) {
    static_cast<volatile char*>(memory.get())[at] = 0;
    if (at % kHugePage == 0) {
      Run::PollIfAny();
    }
  }
  return memory.release();
}

void FreeHost(void* memory) noexcept {
  system::FreeAligned(memory);
}

void TouchPages(const HostArray& array) {
  RunChunks(array.rows * array.RowBytes(), 2 * kMebibyte, [&](std::size_t first, std::size_t last) {
    for (std::size_t at = first; at < last; at += kPage) {
      array.Values<char>()[at] = 0;
    }
  });
}

} // namespace gyre
