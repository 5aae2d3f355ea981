#include "Core/Exec/System/MachineMemory.h"

#include "Core/Exec/System/Linux/ControlGroups.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

namespace gyre {
namespace {

constexpr std::size_t kNoLimit = SIZE_MAX;

using Figures = std::map<std::string, std::size_t>;

/// Reads lines of a name, a number and perhaps "kB", and gives each name its bytes.
Figures ReadFigures(const std::filesystem::path& path) {
  Figures figures;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string name;
    std::string unit;
    if (std::size_t number = 0; words >> name >> number) {
      figures[name] = words >> unit && unit == "kB" ? number * 1024 : number;
    }
  }
  return figures;
}

/// Returns `otherwise` for a file that is missing or says "max".
std::size_t ReadNumber(const std::filesystem::path& path, std::size_t otherwise) {
  std::size_t number = 0;
  return std::ifstream(path) >> number ? number : otherwise;
}

std::size_t SaturatingSubtract(std::size_t whole, std::size_t part) {
  return whole - std::min(whole, part);
}

void LimitMemory(MachineMemory& memory, std::size_t limit, std::size_t used) {
  memory.total = std::min(memory.total, limit);
  memory.available = std::min(memory.available, SaturatingSubtract(limit, used));
}

/// A group's usage includes cached files, which the kernel drops before it kills.
void ApplyVersion2(MachineMemory& memory, const std::filesystem::path& folder) {
  if (const std::size_t limit = ReadNumber(folder / "memory.max", kNoLimit); limit != kNoLimit) {
    Figures stat = ReadFigures(folder / "memory.stat");
    const std::size_t cached = stat["active_file"] + stat["inactive_file"];
    LimitMemory(memory, limit, SaturatingSubtract(ReadNumber(folder / "memory.current", 0), cached));
  }
  memory.freeSwap =
      std::min(memory.freeSwap, SaturatingSubtract(ReadNumber(folder / "memory.swap.max", kNoLimit),
                                                   ReadNumber(folder / "memory.swap.current", 0)));
}

/// Returns what is left of memory and swap together, which is what cgroup version 1 limits.
std::size_t ApplyVersion1(MachineMemory& memory, const ControlGroup& group) {
  // "No limit" is the largest multiple of the page size.
  constexpr std::size_t kHuge = std::size_t{1} << 62;
  std::size_t limit = ReadNumber(group.folder / "memory.limit_in_bytes", kNoLimit);
  if (limit > kHuge && !group.isOwn) {
    return kNoLimit;
  }
  Figures stat = ReadFigures(group.folder / "memory.stat");
  // The hierarchical limit includes the groups above the mount.
  limit = std::min(limit, stat.emplace("hierarchical_memory_limit", kNoLimit).first->second);
  const std::size_t cached = stat["total_active_file"] + stat["total_inactive_file"];
  LimitMemory(memory, limit,
              SaturatingSubtract(ReadNumber(group.folder / "memory.usage_in_bytes", 0), cached));
  return SaturatingSubtract(
      ReadNumber(group.folder / "memory.memsw.limit_in_bytes", kNoLimit),
      SaturatingSubtract(ReadNumber(group.folder / "memory.memsw.usage_in_bytes", 0), cached));
}

} // namespace

MachineMemory ReadMachineMemory(const char* root) {
  const std::filesystem::path proc = std::filesystem::path(root) / "proc";
  Figures machine = ReadFigures(proc / "meminfo");
  MachineMemory memory{machine["MemTotal:"], machine["MemAvailable:"], machine["SwapFree:"]};
  std::size_t roomWithSwap = kNoLimit;
  for (const ControlGroup& group : FindMemoryGroups(root)) {
    if (group.version == 2) {
      ApplyVersion2(memory, group.folder);
    } else {
      roomWithSwap = std::min(roomWithSwap, ApplyVersion1(memory, group));
    }
  }
  for (const auto& [resource, usage] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      memory.total = std::min(memory.total, limit.rlim_cur);
      roomWithSwap = std::min(roomWithSwap,
                              SaturatingSubtract(limit.rlim_cur, ReadFigures(proc / "self/status")[usage]));
    }
  }
  memory.available = std::min(memory.available, roomWithSwap);
  memory.freeSwap = std::min(memory.freeSwap, roomWithSwap - memory.available);
  return memory;
}

} // namespace gyre
