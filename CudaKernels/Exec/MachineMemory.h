#pragma once

#include <cstddef>

namespace gyre {

/// Bytes, or zeros where the system does not tell.
struct MachineMemory {
  std::size_t total = 0;
  std::size_t available = 0;
  std::size_t freeSwap = 0;
};

MachineMemory ReadMachineMemory();

} // namespace gyre
