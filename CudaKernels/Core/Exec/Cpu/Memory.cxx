#include "Core/Exec/Memory/Memory.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#include <cstring>

namespace gyre::on_cpu {
namespace {

// A chunk is one huge page, so that no two threads wait on the same page fault.
constexpr std::size_t kChunkBytes = 2 * kMebibyte;

} // namespace

void* AllocateBytes(std::size_t bytes) {
  return AllocateHost(bytes);
}

void FreeBytes(void* memory, int /*gpuIndex*/) noexcept {
  FreeHost(memory);
}

void FillBytes(void* memory, int value, std::size_t bytes) {
  RunChunks(bytes, kChunkBytes, [=](std::size_t first, std::size_t last) {
    std::memset(static_cast<char*>(memory) + first, value, last - first);
  });
}

void CopyBytes(void* target, const void* source, std::size_t bytes) {
  RunChunks(bytes, kChunkBytes, [=](std::size_t first, std::size_t last) {
    std::memcpy(static_cast<char*>(target) + first, static_cast<const char*>(source) + first, last - first);
  });
}

void UploadRows(void* target, std::size_t rows, std::size_t rowBytes, const RowReader& read) {
  const ProfiledStep step("convert");
  const Stopwatch watch;
  RunChunks(rows, DivideRoundingUp(kChunkBytes, rowBytes), [&](std::size_t first, std::size_t last) {
    read(first, last - first, static_cast<char*>(target) + first * rowBytes);
  });
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
}

void DownloadBytes(void* host, const void* source, std::size_t bytes) {
  CopyBytes(host, source, bytes);
}

} // namespace gyre::on_cpu
