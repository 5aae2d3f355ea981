#include "Runtime/UpdateLock.h"

#include "Core/Exec/System/System.h"
#include "Runtime/HostPython.h"
#include "Runtime/MeshCache.h"

namespace gyre {
namespace {

std::recursive_mutex firstMutex;
std::recursive_mutex* updateMutex = &firstMutex;

/// An update that was under way at a fork never ends in the child, and may have left the cache half changed.
void RecoverInChild() {
  if (!std::unique_lock(*updateMutex, std::try_to_lock)) {
    updateMutex = new std::recursive_mutex;
    AbandonCachedMeshes();
  }
}

[[maybe_unused]] const bool kForkHandler = system::OnFork(nullptr, nullptr, RecoverInChild);

} // namespace

std::unique_lock<std::recursive_mutex> LockUpdates() {
  std::unique_lock lock(*updateMutex, std::try_to_lock);
  if (!lock) {
    // The update ahead of this one may need Python, for an observer or for a filter upstream.
    python::WithoutInterpreterLock([&] { lock.lock(); });
  }
  return lock;
}

} // namespace gyre
