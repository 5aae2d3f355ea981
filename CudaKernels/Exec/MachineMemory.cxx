#include "Exec/MachineMemory.h"

#include <fstream>
#include <string>

namespace gyre {

MachineMemory ReadMachineMemory() {
  std::ifstream table("/proc/meminfo");
  MachineMemory state;
  std::string name;
  std::string unit;
  for (std::size_t kibibytes = 0; table >> name >> kibibytes && std::getline(table, unit);) {
    state.total += name == "MemTotal:" ? kibibytes * 1024 : 0;
    state.available += name == "MemAvailable:" ? kibibytes * 1024 : 0;
    state.freeSwap += name == "SwapFree:" ? kibibytes * 1024 : 0;
  }
  return state;
}

} // namespace gyre
