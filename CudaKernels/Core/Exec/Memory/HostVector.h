#pragma once

#include "Core/Exec/Memory/HostMemory.h"

#include <vector>

namespace gyre {

template <class T>
struct HostAllocator {
  using value_type = T;

  HostAllocator() = default;
  template <class Other>
  HostAllocator(const HostAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(AllocateHost(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { FreeHost(memory); }
  void construct(T* /*item*/) { static_assert(std::is_trivially_copyable_v<T>); }

  bool operator==(const HostAllocator& /*other*/) const { return true; }
  bool operator!=(const HostAllocator& /*other*/) const { return false; }
};

/// A vector on huge pages, whose items are unset unless they are given a value. The threads that fill it then
/// share its page faults.
template <class T>
using HostVector = std::vector<T, HostAllocator<T>>;

} // namespace gyre
