#pragma once

#include <functional>
#include <mutex>

namespace gyre {

/// The pinned buffers and the caches are shared, so a process runs one update at a time. A thread may nest
/// these locks, as it does when an update reads from another filter.
class UpdateLock {
public:
  UpdateLock();
  ~UpdateLock();
  UpdateLock(const UpdateLock&) = delete;
  UpdateLock& operator=(const UpdateLock&) = delete;

private:
  std::unique_lock<std::recursive_mutex> lock_;
};

/// Does a chore that must not meet an update: now, or else once that has ended. It never waits, since the
/// caller may be the update's own callback, or a worker that the update waits for.
void BetweenUpdates(std::function<void()> chore);

} // namespace gyre
