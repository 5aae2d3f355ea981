#include "Runtime/UpdateLock.h"

#include "Core/Exec/Memory/KeptMemory.h"
#include "Core/Exec/System/System.h"
#include "Runtime/HostPython.h"
#include "Runtime/MeshCache.h"

#include <utility>
#include <vector>

namespace gyre {
namespace {

std::recursive_mutex firstMutex;
std::recursive_mutex* updateMutex = &firstMutex;

thread_local int lockDepth = 0;

using Chores = std::vector<std::function<void()>>;
std::mutex choresMutex;
Chores chores;

bool HasChores() {
  const std::lock_guard lock(choresMutex);
  return !chores.empty();
}

/// Whoever fails to get the lock leaves the chores to its holder, who comes here after releasing it.
void DoChores() {
  while (lockDepth == 0 && HasChores()) {
    const std::unique_lock lock(*updateMutex, std::try_to_lock);
    if (!lock) {
      return;
    }
    Chores taken;
    {
      const std::lock_guard choresLock(choresMutex);
      taken.swap(chores);
    }
    ++lockDepth;
    for (const std::function<void()>& chore : taken) {
      chore();
    }
    --lockDepth;
  }
}

/// An update that was under way at a fork never ends in the child, and may have left the cache half changed.
void RecoverInChild() {
  choresMutex.unlock();
  if (!std::unique_lock(*updateMutex, std::try_to_lock)) {
    updateMutex = new std::recursive_mutex;
    AbandonCachedMeshes();
    AbandonKeptItems();
    chores.clear();
  }
}

[[maybe_unused]] const bool kForkHandler =
    system::OnFork([] { choresMutex.lock(); }, [] { choresMutex.unlock(); }, RecoverInChild);

} // namespace

UpdateLock::UpdateLock() : lock_(*updateMutex, std::try_to_lock) {
  if (!lock_) {
    // The update ahead of this one may need Python, for an observer or for a filter upstream.
    python::WithoutInterpreterLock([&] { lock_.lock(); });
  }
  ++lockDepth;
}

UpdateLock::~UpdateLock() {
  --lockDepth;
  lock_.unlock();
  DoChores();
}

void BetweenUpdates(std::function<void()> chore) {
  {
    const std::lock_guard lock(choresMutex);
    chores.push_back(std::move(chore));
  }
  DoChores();
}

} // namespace gyre
