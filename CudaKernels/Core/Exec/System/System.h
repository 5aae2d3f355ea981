#pragma once

#include <array>
#include <bitset>
#include <cstddef>

/// All that Gyre asks of the operating system, with MachineMemory.h. Each has a folder of its own beside
/// this.
namespace gyre::system {

/// Null where there is no such memory. The alignment is a power of two.
void* AllocateAligned(std::size_t bytes, std::size_t alignment);
void FreeAligned(void* memory) noexcept;
/// Asks for huge pages, where a process may.
void PreferHugePages(void* memory, std::size_t bytes);

using HostName = std::array<char, 64>;
HostName ThisHost();

using CoreSet = std::bitset<1024>;
/// The cores that this thread may run on; none where the system does not tell.
CoreSet AllowedCores();
/// The cores' worth of time that a container may use; 0 without a quota.
int CoreQuota();

/// Registers functions to run around a fork, where there is such a thing. Any may be null. Returns true, so
/// that it can initialise a constant.
bool OnFork(void (*before)(), void (*inParent)(), void (*inChild)());

/// A function of the Python interpreter that the process has loaded; null without one.
void* FindPythonFunction(const char* name);

} // namespace gyre::system
