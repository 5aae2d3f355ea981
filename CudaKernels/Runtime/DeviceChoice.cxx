#include "Runtime/DeviceChoice.h"

#include "Core/Exec/Error.h"

#include <cmath>

namespace gyre {
namespace {

constexpr double kStartSeconds = 0.28;
/// What a GPU's launches and waits cost, however small the work.
constexpr double kOverheadSeconds = 0.001;
/// Threads share the memory's bandwidth, so n of them are only about n^0.8 times as fast.
constexpr double kThreadScaling = 0.8;

double SecondsOn(int threads, double coreSeconds) {
  return coreSeconds / std::pow(threads, kThreadScaling);
}

} // namespace

AutoDevice& AutoDevice::Instance() {
  static AutoDevice instance;
  return instance;
}

bool AutoDevice::WantsGpu(const std::string& filter, double coreSeconds, int threads,
                          bool isGpuStarted) const {
  const bool isStartPaidFor = isGpuStarted || slowFilters_.count(filter) > 0;
  return SecondsOn(threads, coreSeconds) > (isStartPaidFor ? kOverheadSeconds : kStartSeconds);
}

void AutoDevice::NoteCpuUpdate(const std::string& filter, double coreSeconds, int threads) {
  if (SecondsOn(threads, coreSeconds) > kOverheadSeconds) {
    slowFilters_.insert(filter);
  }
}

bool AutoWantsSingle(bool inputIsSingle, int slowdownOfDoubles) {
  // Cards for computing have 2 or 3, and cards for graphics 24 to 64.
  constexpr int kSlow = 8;
  return inputIsSingle && slowdownOfDoubles >= kSlow;
}

std::string CpuLabel(int threads) {
  return Text("CPU (", threads, threads == 1 ? " thread)" : " threads)");
}

std::string GpuLabel(const std::string& card) {
  return Text("CUDA (", card, ")");
}

} // namespace gyre
