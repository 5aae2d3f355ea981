#pragma once

#include <cstddef>

namespace gyre {

/// Bytes, or zeros where the system does not tell.
struct MachineMemory {
  std::size_t total = 0;
  std::size_t available = 0;
  std::size_t freeSwap = 0;
};

/// The machine's memory. On Linux it is within the limits of this process's cgroups, address space and data
/// segment, and `root` holds /proc and the cgroups' mounts.
MachineMemory ReadMachineMemory(const char* root = "/");

} // namespace gyre
