#include "Exec/HostMemory.h"

#include "Exec/Error.h"
#include "Exec/MachineMemory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace gyre {
namespace {

constexpr std::size_t kHugePage = 2 * kMebibyte;
constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kWorthChecking = 256 * kMebibyte;

[[noreturn]] void ThrowOutOfMemory(std::size_t bytes) {
  throw Error(Text("Out of host memory while asking for ", DivideRoundingUp(bytes, kMebibyte),
                   " MiB. Use a smaller mesh, fewer result arrays, or MPI ranks on more nodes."));
}

} // namespace

void RequireHostMemory(std::size_t bytes) {
  if (bytes < kWorthChecking) {
    return;
  }
  const MachineMemory state = ReadMachineMemory();
  if (state.total > 0 && bytes > state.available + state.freeSwap) {
    ThrowOutOfMemory(bytes);
  }
}

void* AllocateHost(std::size_t bytes) {
  RequireHostMemory(bytes);
  const bool huge = bytes >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kCacheLine, std::max<std::size_t>(bytes, 1)) != 0) {
    ThrowOutOfMemory(bytes);
  }
  if (huge) {
    // Faulting in small pages costs more than filling them.
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return memory;
}

void FreeHost(void* memory) noexcept {
  std::free(memory);
}

} // namespace gyre
