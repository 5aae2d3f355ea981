#include "Core/Exec/Launch/LongTasks.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"

#include <atomic>
#include <future>

namespace gyre {
namespace {

thread_local const std::atomic<bool>* isAbandoned = nullptr;

} // namespace

void StopIfAbandoned() {
  if (isAbandoned != nullptr && *isAbandoned) {
    throw Aborted();
  }
}

void RunLongTasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  Run& run = Run::Current();
  std::atomic<std::size_t> next{0};
  std::atomic<bool> abandoned{false};
  const auto work = [&] {
    isAbandoned = &abandoned;
    for (std::size_t i = next++; i < count && !abandoned; i = next++) {
      task(i);
    }
  };
  // Destroying one waits for its thread.
  std::vector<std::future<void>> workers;
  try {
    while (workers.size() < std::min<std::size_t>(count, run.Threads())) {
      workers.push_back(std::async(std::launch::async, work));
    }
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
        run.Poll();
      }
      worker.get();
    }
  } catch (...) {
    abandoned = true;
    throw;
  }
}

} // namespace gyre
