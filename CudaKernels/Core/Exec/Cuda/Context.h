#pragma once

#include "Core/Exec/Run.h"

#include <cuda_runtime_api.h>

#include <array>
#include <vector>

namespace gyre::on_cuda {

/// Two pinned slots that one host thread alternates between: it fills or drains one while DMA moves the
/// other.
struct Lane {
  static constexpr std::size_t kSlotBytes = kMebibyte;

  std::array<char*, 2> slots;
  std::array<cudaEvent_t, 2> moved;
};

/// What Gyre keeps for one GPU. It is never destroyed: at exit, the driver may be gone before it.
struct Context {
  cudaStream_t stream = nullptr;
  cudaMemPool_t pool = nullptr;
  std::vector<Lane> lanes;
  /// Marks the queue every few launches, so that the host cannot run far ahead of the GPU.
  cudaEvent_t milestone = nullptr;
  unsigned launches = 0;
};

Context& ContextOf(int gpuIndex);

inline cudaStream_t Stream() {
  return ContextOf(Run::Current().GpuIndex()).stream;
}

/// Throws GpuOutOfMemory or Error.
void Check(cudaError_t status, const char* what);

/// Brackets a kernel launch with progress, abort, an NVTX range and error checking.
class Launch {
public:
  explicit Launch(const char* label);
  ~Launch();
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  void Check() const;

private:
  const char* label_;
  ProfiledStep step_;
};

} // namespace gyre::on_cuda
