#pragma once

#include <mutex>

namespace gyre {

/// The pinned buffers and the caches are shared, so a process runs one update at a time.
[[nodiscard]] std::unique_lock<std::recursive_mutex> LockUpdates();

} // namespace gyre
