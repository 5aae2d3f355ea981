#pragma once

#include "Runtime/NodeShare.h"

#include <string>

namespace gyre {

/// One device, and the ranks that see it. Memory is in MiB. It travels between ranks as bytes.
struct DeviceSurvey {
  HostName host;
  std::array<char, 16> identity;
  /// Empty for the CPU.
  std::array<char, 128> card;
  int ranks;
  int threads;
  double total;
  double free;
  double held;

  /// As CpuLabel() or GpuLabel().
  std::string Label() const;
};

/// Each machine's CPU, followed by its GPUs. Collective.
std::vector<DeviceSurvey> SurveyDevices(Communicator& ranks, std::vector<std::string>& warnings);

/// Frees the cached meshes on all devices, and returns idle GPU memory to the driver.
void ReleaseDeviceMemory();

} // namespace gyre
