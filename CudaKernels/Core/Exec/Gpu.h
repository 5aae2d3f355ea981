#pragma once

#include <optional>
#include <string>

/// The machine's GPUs, as code outside the CUDA backend sees them. Nothing touches the driver until asked.
namespace gyre::gpu {

struct Inventory {
  int count = 0;
  std::string whyNone;
};

struct Card {
  std::string name;
  /// The same in every process, whatever index the GPU has there.
  std::string identity;
  std::size_t totalBytes = 0;
  /// The memory that no process holds. Asking would start a context, so it is unknown until there is one.
  std::optional<std::size_t> freeBytes;
  /// The memory in this process's buffers, or idle in its pool.
  std::size_t pooledBytes = 0;
};

/// The GPUs that this process can use. There are none once CUDA is lost to it: in a forked child, or after
/// the driver killed a kernel.
const Inventory& Probe();
Card Describe(int index);
std::string Name(int index);
/// How many times as long its arithmetic takes in double precision as in single.
int SlowdownOfDoubles(int index);
/// Whether the context exists already (on any GPU, for kNone). Starting one takes a few tenths of a second.
bool IsStarted(int index);

/// Makes this GPU the calling thread's current one, and returns the previous one. Throws GpuUnavailable.
int Activate(int index);
void Restore(int previous) noexcept;
/// Waits for the queued work, reporting progress. An abort does not wait: the GPU finishes on its own.
void Synchronize();

/// What the current GPU can still give, idle pooled memory included.
std::size_t FreeMemory();

/// What the driver has reserved for kernels' stacks beyond a context's own, as of the last Synchronize().
/// It gives every thread that the GPU can hold the deepest stack so far. 0 for kNone.
std::size_t StackBytes(int index);

/// Returns those stacks, and pooled memory that no buffer uses, to the driver.
void ReleaseIdleMemory() noexcept;

/// Lets GPUs write straight into this host memory, and returns whether the system allows that.
bool Pin(void* memory, std::size_t bytes) noexcept;
/// `index` is the GPU that was current for Pin(). Any thread may call it.
void Unpin(void* memory, int index) noexcept;

} // namespace gyre::gpu
