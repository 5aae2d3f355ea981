#pragma once

#include "Core/Exec/Backend.h"

#include <atomic>

/// Integers only: their results do not depend on the order of the threads, so runs repeat bit for bit.
namespace gyre::GYRE_BACKEND {

// The type that CUDA's 64-bit atomics take.
using Word = unsigned long long;

#ifndef __CUDACC__
/// What std::atomic_ref is from C++20 on.
template <class T>
std::atomic<T>& AsAtomic(T& value) {
  static_assert(sizeof(std::atomic<T>) == sizeof(T) && std::atomic<T>::is_always_lock_free);
  return reinterpret_cast<std::atomic<T>&>(value);
}
#endif

template <class T>
GYRE_FN T AtomicAdd(T& target, T value) {
#ifdef __CUDACC__
  return atomicAdd(&target, value);
#else
  return AsAtomic(target).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <class T>
GYRE_FN void AtomicXor(T& target, T value) {
#ifdef __CUDACC__
  atomicXor(&target, value);
#else
  AsAtomic(target).fetch_xor(value, std::memory_order_relaxed);
#endif
}

template <class T>
GYRE_FN T AtomicLoad(const T& source) {
#ifdef __CUDACC__
  return *static_cast<const volatile T*>(&source);
#else
  return AsAtomic(const_cast<T&>(source)).load(std::memory_order_relaxed);
#endif
}

/// For flags that several threads may set, all to the same value.
template <class T>
GYRE_FN void AtomicStore(T& target, T value) {
#ifdef __CUDACC__
  *static_cast<volatile T*>(&target) = value;
#else
  AsAtomic(target).store(value, std::memory_order_relaxed);
#endif
}

/// Returns whether the target held `expected`, and so now holds `desired`.
template <class T>
GYRE_FN bool AtomicReplace(T& target, T expected, T desired) {
#ifdef __CUDACC__
  return atomicCAS(&target, expected, desired) == expected;
#else
  return AsAtomic(target).compare_exchange_strong(expected, desired, std::memory_order_relaxed);
#endif
}

template <class T>
GYRE_FN void AtomicMin(T& target, T value) {
#ifdef __CUDACC__
  atomicMin(&target, value);
#else
  for (T seen = AtomicLoad(target); value < seen && !AtomicReplace(target, seen, value);) {
    seen = AtomicLoad(target);
  }
#endif
}

} // namespace gyre::GYRE_BACKEND
