#pragma once

#include "Core/Exec/Memory/Memory.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Core/Exec/Run.h"

#include <cassert>
#include <utility>

namespace gyre::GYRE_BACKEND {

/// A view of device memory, for kernels to capture by value.
template <class T>
class Span {
public:
  Span() = default;
  GYRE_HOST_FN Span(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Writable, class = std::enable_if_t<std::is_same_v<const Writable, T>>>
  GYRE_HOST_FN Span(const Span<Writable>& other) : data_(other.Data()), size_(other.Size()) {}

  GYRE_FN T& operator[](std::size_t i) const {
    assert(i < size_);
    return data_[i];
  }
  GYRE_FN T* begin() const { return data_; }
  GYRE_FN T* end() const { return data_ + size_; }

  GYRE_HOST_FN T* Data() const { return data_; }
  GYRE_HOST_FN std::size_t Size() const { return size_; }
  GYRE_HOST_FN Index Count() const { return static_cast<Index>(size_); }
  GYRE_HOST_FN bool Empty() const { return size_ == 0; }
  GYRE_HOST_FN Span Slice(std::size_t first, std::size_t size) const { return {data_ + first, size}; }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Owns uninitialised device memory. The host reaches its contents only through Transfer.h, on the CPU too.
template <class T>
class Buffer {
public:
  Buffer() = default;

  explicit Buffer(std::size_t size) {
    if (size > 0) {
      Run& run = Run::Current();
      run.AdmitBuffer(size * sizeof(T));
      data_ = static_cast<T*>(AllocateBytes(size * sizeof(T)));
      size_ = size;
      gpuIndex_ = run.GpuIndex();
      MemoryLedger::Add(gpuIndex_, size * sizeof(T));
    }
  }

  static Buffer Zeros(std::size_t size) { return FilledWithByte(size, 0); }
  /// kNone for signed integers, and the largest value for unsigned ones.
  static Buffer AllBitsSet(std::size_t size) { return FilledWithByte(size, 0xff); }

  Buffer(Buffer&& other) noexcept { Swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).Swap(*this);
    return *this;
  }

  ~Buffer() {
    if (data_ != nullptr) {
      FreeBytes(data_, gpuIndex_);
      MemoryLedger::Remove(gpuIndex_, size_ * sizeof(T));
    }
  }

  Span<T> Write() { return {data_, size_}; }
  Span<const T> Read() const { return {data_, size_}; }
  std::size_t Size() const { return size_; }
  Index Count() const { return static_cast<Index>(size_); }
  bool Empty() const { return size_ == 0; }

private:
  static Buffer FilledWithByte(std::size_t size, int value) {
    Buffer buffer(size);
    FillBytes(buffer.data_, value, size * sizeof(T));
    return buffer;
  }

  void Swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(gpuIndex_, other.gpuIndex_);
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  int gpuIndex_ = kNone;
};

template <class T>
Buffer<T> Copy(Span<const T> source) {
  Buffer<T> copy(source.Size());
  CopyBytes(copy.Write().Data(), source.Data(), source.Size() * sizeof(T));
  return copy;
}

template <class T>
Buffer<T> Concatenate(Span<const T> head, Span<const T> tail) {
  Buffer<T> both(head.Size() + tail.Size());
  CopyBytes(both.Write().Data(), head.Data(), head.Size() * sizeof(T));
  CopyBytes(both.Write().Data() + head.Size(), tail.Data(), tail.Size() * sizeof(T));
  return both;
}

} // namespace gyre::GYRE_BACKEND
