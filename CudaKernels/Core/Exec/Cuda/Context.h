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
  std::vector<void*> idleMailboxes;
  int processors = 0;
  /// Marks the queue every few launches, so that the host cannot run far ahead of the GPU.
  cudaEvent_t milestone = nullptr;
  unsigned launches = 0;
  /// Whether launches go into a LaunchGraph, so that nothing may wait for them.
  bool isRecording = false;
};

Context& ContextOf(int gpuIndex);

inline cudaStream_t Stream() {
  return ContextOf(Run::Current().GpuIndex()).stream;
}

/// How many of the calls that are left, each of this cost, make a launch of well under a second on any GPU.
Index CallsInNextLaunch(Index left, int cost);

/// Throws GpuOutOfMemory or Error.
void Check(cudaError_t status, const char* what);

/// Pinned memory for a small answer, which kernels may write too. Each waiting caller has its own, since an
/// observer of its progress may start another update.
class Mailbox {
public:
  static constexpr std::size_t kBytes = 1 << 16;

  Mailbox();
  ~Mailbox() { context_.idleMailboxes.push_back(memory_); }
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  void* Memory() const { return memory_; }

private:
  Context& context_;
  void* memory_ = nullptr;
};

/// Makes the launches, and returns once one of them has set the flag, which lies in a Mailbox.
void AwaitFlag(const volatile int& flag, const std::function<void()>& launches);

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
