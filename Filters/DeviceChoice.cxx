#include "DeviceChoice.h"

#include "Exec/Error.h"
#include "Exec/Gpu.h"
#include "Exec/Types.h"

#include <cmath>

namespace gyre {
namespace {

constexpr double kStartSeconds = 0.28;
/// What a GPU's launches and waits cost, however small the work.
constexpr double kOverheadSeconds = 0.002;
/// Threads share the memory's bandwidth, so n of them are only about n^0.8 times as fast.
constexpr double kThreadScaling = 0.8;

double cpuSecondsSpent = 0;

} // namespace

bool GpuPays(double coreSeconds, int threads) {
  const double seconds = coreSeconds / std::pow(threads, kThreadScaling);
  if (seconds < kOverheadSeconds) {
    return false;
  }
  return gpu::IsStarted(kNone) || (cpuSecondsSpent + seconds > kStartSeconds && gpu::Probe().count > 0);
}

void NoteCpuUpdate(double seconds) {
  cpuSecondsSpent += seconds > kOverheadSeconds ? seconds : 0;
}

std::string CpuLabel(int threads) {
  return Text("CPU (", threads, threads == 1 ? " thread)" : " threads)");
}

std::string GpuLabel(const std::string& card) {
  return Text("CUDA (", card, ")");
}

} // namespace gyre
