#include "Core/Exec/Launch/HostThreads.h"

#include "Core/Exec/Run.h"
#include "Core/Exec/System/System.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

namespace gyre {
namespace {

/// A forked child would wait for the parent's idle OpenMP threads, which it does not inherit. Ending them
/// first makes both processes start new ones.
void EndThreadsBeforeFork() {
  omp_pause_resource_all(omp_pause_soft);
}

[[maybe_unused]] const bool kForkHandler = system::OnFork(EndThreadsBeforeFork, nullptr, nullptr);

} // namespace

void RunTasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  // A team of constant size lets OpenMP keep its threads between loops.
  [[maybe_unused]] const int threads = Run::Current().Threads();
  if (count <= 1 || threads == 1) {
    for (std::size_t i = 0; i < count; ++i) {
      task(i);
    }
    return;
  }
  std::exception_ptr failure;
  std::atomic<bool> hasFailed{false};
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      if (!hasFailed.load(std::memory_order_relaxed)) {
        task(i);
      }
    } catch (...) {
      hasFailed = true;
#pragma omp critical(gyre_task_failure)
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void RunChunks(std::size_t count, std::size_t chunk,
               const std::function<void(std::size_t, std::size_t)>& work) {
  Run& run = Run::Current();
  const std::thread::id caller = std::this_thread::get_id();
  RunTasks(DivideRoundingUp(count, chunk), [&](std::size_t task) {
    // VTK's progress and abort belong to the thread that runs the filter.
    if (std::this_thread::get_id() == caller) {
      run.Poll();
    }
    work(task * chunk, std::min(count, (task + 1) * chunk));
  });
}

} // namespace gyre
