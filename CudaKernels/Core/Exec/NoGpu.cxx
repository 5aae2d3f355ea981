// Stands in for Cuda/Context.cxx in a build without CUDA.
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"

// CMake says why, where it found a toolkit that cannot serve the machine's GPU.
#ifndef GYRE_WHY_NO_CUDA
#define GYRE_WHY_NO_CUDA ""
#endif

namespace gyre::gpu {

const Inventory& Probe() {
  static const Inventory none{0, "this Gyre was built without CUDA" GYRE_WHY_NO_CUDA};
  return none;
}

Card Describe(int /*index*/) {
  return {};
}

std::string Name(int /*index*/) {
  return {};
}

int SlowdownOfDoubles(int /*index*/) {
  return 1;
}

bool IsStarted(int /*index*/) {
  return false;
}

int Activate(int /*index*/) {
  throw GpuUnavailable(Text("CUDA is not available: ", Probe().whyNone, "."));
}

std::size_t FreeMemory() {
  return 0;
}

std::size_t StackBytes(int /*index*/) {
  return 0;
}

bool Pin(void* /*memory*/, std::size_t /*bytes*/) noexcept {
  return false;
}

void Unpin(void* /*memory*/, int /*index*/) noexcept {}
void Restore(int /*previous*/) noexcept {}
void Synchronize() {}
void ReleaseIdleMemory() noexcept {}

} // namespace gyre::gpu
