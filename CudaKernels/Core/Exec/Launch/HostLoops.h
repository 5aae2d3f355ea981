#pragma once

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

/// Loops for work on the host that has all threads if it is large, and is one task among many if it is small.
namespace gyre {

/// Runs body(i) for each i below count, in any order. Within a task, that thread runs them all.
template <class Body>
void ForEachOnHost(std::size_t count, const Body& body) {
  constexpr std::size_t kChunk = 1024;
  const auto work = [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      body(i);
    }
  };
  if (Run::IsAnyCurrent()) {
    RunChunks(count, kChunk, work);
  } else {
    work(0, count);
  }
}

/// Reports progress and honours abort in a tight serial loop, at every 65,536th step.
inline void PollAtStep(std::size_t step) {
  if (step % 65536 == 0) {
    Run::PollIfAny();
  }
}

} // namespace gyre
