#define GYRE_CUDA_HOST_CODE
#include "Core/Exec/Memory/Memory.h"

#include "Core/Exec/Cuda/Context.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"

namespace gyre::on_cuda {

void* AllocateBytes(std::size_t bytes) {
  const ProfiledStep step("allocate");
  const Context& context = ContextOf(Run::Current().GpuIndex());
  void* memory = nullptr;
  if (cudaMallocFromPoolAsync(&memory, bytes, context.pool, context.stream) != cudaSuccess) {
    cudaGetLastError();
    gpu::ReleaseIdleMemory();
    Check(cudaMallocFromPoolAsync(&memory, bytes, context.pool, context.stream),
          Text("asking for ", DivideRoundingUp(bytes, kMebibyte), " MiB").c_str());
  }
  return memory;
}

void FreeBytes(void* memory, int gpuIndex) noexcept {
  if (gpu::IsStarted(gpuIndex)) {
    cudaFreeAsync(memory, ContextOf(gpuIndex).stream);
  }
}

void FillBytes(void* memory, int value, std::size_t bytes) {
  if (bytes > 0) {
    Check(cudaMemsetAsync(memory, value, bytes, Stream()), "filling a buffer");
  }
}

void CopyBytes(void* target, const void* source, std::size_t bytes) {
  if (bytes > 0) {
    Check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, Stream()), "copying a buffer");
  }
}

} // namespace gyre::on_cuda
