#include "Core/Exec/Launch/HostThreads.h"

#include "Core/Exec/Run.h"
#include "Core/Exec/System/System.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

namespace gyre {
namespace {

/// A forked child would wait for the parent's idle OpenMP threads, which it does not inherit. Ending them
/// first makes both processes start new ones.
void EndThreadsBeforeFork() {
  omp_pause_resource_all(omp_pause_soft);
}

[[maybe_unused]] const bool kForkHandler = system::OnFork(EndThreadsBeforeFork, nullptr, nullptr);

/// One thread's run of chunks, on a cache line of its own.
struct alignas(64) Share {
  std::atomic<std::size_t> next;
  std::size_t end;

  /// Looking first spares the line of a finished share from every thread's write.
  std::size_t Take() { return next.load(std::memory_order_relaxed) < end ? next++ : end; }
};

/// Calls work(thread, hasFailed) on each thread, of which the caller is 0. One task needs no others.
template <class Work>
void OnAllThreads(std::size_t tasks, const Work& work) {
  // A team of constant size lets OpenMP keep its threads between loops.
  const int threads = Run::Current().Threads();
  std::atomic<bool> hasFailed{false};
  if (tasks <= 1 || threads == 1) {
    work(0, hasFailed);
    return;
  }
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  try {
    work(omp_get_thread_num(), hasFailed);
  } catch (...) {
    hasFailed = true;
#pragma omp critical(gyre_task_failure)
    failure = std::current_exception();
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

} // namespace

void RunTasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next{0};
  OnAllThreads(count, [&](std::size_t /*thread*/, const std::atomic<bool>& hasFailed) {
    for (std::size_t i = next++; i < count && !hasFailed; i = next++) {
      task(i);
    }
  });
}

void RunChunks(std::size_t count, std::size_t chunk,
               const std::function<void(std::size_t, std::size_t)>& work) {
  Run& run = Run::Current();
  const std::size_t chunks = DivideRoundingUp(count, chunk);
  const std::size_t threads = std::min<std::size_t>(run.Threads(), chunks);
  std::vector<Share> shares(threads);
  for (std::size_t i = 0; i < threads; ++i) {
    shares[i].next = chunks * i / threads;
    shares[i].end = chunks * (i + 1) / threads;
  }
  // Work stealing. A thread starts on the same share in every loop, and so finds its data in its own cache.
  OnAllThreads(chunks, [&](std::size_t thread, const std::atomic<bool>& hasFailed) {
    for (std::size_t i = 0; thread < threads && i < threads; ++i) {
      Share& share = shares[(thread + i) % threads];
      for (std::size_t task = share.Take(); task < share.end && !hasFailed; task = share.Take()) {
        // VTK's progress and abort belong to the thread that runs the filter.
        if (thread == 0) {
          run.Poll();
        }
        work(task * chunk, std::min(count, (task + 1) * chunk));
      }
    }
  });
}

} // namespace gyre
