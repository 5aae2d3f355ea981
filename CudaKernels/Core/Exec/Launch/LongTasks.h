#pragma once

#include <cstddef>
#include <functional>

namespace gyre {

/// As RunTasks(), for serial tasks that may take seconds each. The calling thread takes none, and so stays
/// free to report progress and to see an abort.
void RunLongTasks(std::size_t count, const std::function<void(std::size_t)>& task);

/// Ends a long task if the work has been given up. Elsewhere it does nothing.
void StopIfAbandoned();

/// StopIfAbandoned() for a tight loop, which checks only every 65,536 steps.
inline void StopIfAbandoned(std::size_t step) {
  if (step % 65536 == 0) {
    StopIfAbandoned();
  }
}

} // namespace gyre
