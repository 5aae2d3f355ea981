#include "Core/Exec/System/System.h"

#include "Core/Exec/System/MachineMemory.h"

#include <malloc.h>
#include <windows.h>

#include <algorithm>

namespace gyre {

MachineMemory ReadMachineMemory(const char* /*root*/) {
  MEMORYSTATUSEX status{sizeof(MEMORYSTATUSEX)};
  if (GlobalMemoryStatusEx(&status) == 0) {
    return {};
  }
  // The figure for the page file is all that the process may still commit, within its job's limit.
  const std::size_t available = std::min(status.ullAvailPhys, status.ullAvailPageFile);
  return {status.ullTotalPhys, available, status.ullAvailPageFile - available};
}

namespace system {

void* AllocateAligned(std::size_t bytes, std::size_t alignment) {
  return _aligned_malloc(bytes, alignment);
}

void FreeAligned(void* memory) noexcept {
  _aligned_free(memory);
}

// Large pages need a privilege that users seldom have.
void PreferHugePages(void* /*memory*/, std::size_t /*bytes*/) {}

HostName ThisHost() {
  HostName name{};
  auto size = static_cast<DWORD>(name.size());
  GetComputerNameA(name.data(), &size);
  return name;
}

CoreSet AllowedCores() {
  DWORD_PTR ofProcess = 0;
  DWORD_PTR ofSystem = 0;
  // A mask covers one group of at most 64 processors.
  const bool isKnown = GetActiveProcessorGroupCount() == 1 &&
                       GetProcessAffinityMask(GetCurrentProcess(), &ofProcess, &ofSystem) != 0;
  return {isKnown ? ofProcess : 0};
}

int CoreQuota() {
  return 0;
}

bool OnFork(void (* /*before*/)(), void (* /*inParent*/)(), void (* /*inChild*/)()) {
  return true;
}

// Only the Python front end is built for Windows, and it calls in without Python's lock.
void* FindPythonFunction(const char* /*name*/) {
  return nullptr;
}

} // namespace system
} // namespace gyre
