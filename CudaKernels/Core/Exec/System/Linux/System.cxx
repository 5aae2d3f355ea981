#include "Core/Exec/System/System.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <fstream>

namespace gyre::system {

void* AllocateAligned(std::size_t bytes, std::size_t alignment) {
  void* memory = nullptr;
  return posix_memalign(&memory, alignment, bytes) == 0 ? memory : nullptr;
}

void FreeAligned(void* memory) noexcept {
  std::free(memory);
}

void PreferHugePages(void* memory, std::size_t bytes) {
  madvise(memory, bytes, MADV_HUGEPAGE);
}

HostName ThisHost() {
  HostName name{};
  gethostname(name.data(), name.size() - 1);
  return name;
}

CoreSet AllowedCores() {
  CoreSet cores;
  if (cpu_set_t set; sched_getaffinity(0, sizeof(set), &set) == 0) {
    for (std::size_t core = 0; core < cores.size(); ++core) {
      cores[core] = CPU_ISSET(core, &set);
    }
  }
  return cores;
}

int CoreQuota() {
  static const int cores = [] {
    std::ifstream limit("/sys/fs/cgroup/cpu.max");
    double quota = 0;
    double period = 0;
    return limit >> quota >> period && period > 0 ? static_cast<int>(std::ceil(quota / period)) : 0;
  }();
  return cores;
}

bool OnFork(void (*before)(), void (*inParent)(), void (*inChild)()) {
  pthread_atfork(before, inParent, inChild);
  return true;
}

void* FindPythonFunction(const char* name) {
  return dlsym(RTLD_DEFAULT, name);
}

} // namespace gyre::system
