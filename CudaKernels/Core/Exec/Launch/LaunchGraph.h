#pragma once

#include "Core/Exec/Backend.h"

#include <functional>
#include <memory>

namespace gyre::GYRE_BACKEND {

/// Launches that repeat with the same arguments. A GPU records them once as a CUDA graph, which the host then
/// starts with one call. The CPU just runs them.
class LaunchGraph {
public:
  /// `launches` may launch, fill and copy. It may not allocate, transfer, wait or reach other ranks.
  void Run(const char* label, const std::function<void()>& launches);

  /// Call it when an argument has changed. The next run updates the graph, which is quicker than a new one.
  void Outdate() { isCurrent_ = false; }

private:
  std::shared_ptr<void> executable_;
  std::size_t nodes_ = 0;
  bool isCurrent_ = false;
};

#if !defined(__CUDACC__) && !defined(GYRE_CUDA_HOST_CODE)
inline void LaunchGraph::Run(const char* /*label*/, const std::function<void()>& launches) {
  launches();
  isCurrent_ = true;
}
#endif

} // namespace gyre::GYRE_BACKEND
