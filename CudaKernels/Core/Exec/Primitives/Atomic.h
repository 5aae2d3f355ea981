#pragma once

#include "Core/Exec/Backend.h"

/// Integers only: their results do not depend on the order of the threads, so runs repeat bit for bit.
namespace gyre::GYRE_BACKEND {

// The type that CUDA's 64-bit atomics take.
using Word = unsigned long long;

template <class T>
GYRE_FN T AtomicAdd(T& target, T value) {
#ifdef __CUDACC__
  return atomicAdd(&target, value);
#else
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
GYRE_FN void AtomicXor(T& target, T value) {
#ifdef __CUDACC__
  atomicXor(&target, value);
#else
  __atomic_fetch_xor(&target, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
GYRE_FN T AtomicLoad(const T& source) {
#ifdef __CUDACC__
  return *static_cast<const volatile T*>(&source);
#else
  return __atomic_load_n(&source, __ATOMIC_RELAXED);
#endif
}

/// For flags that several threads may set, all to the same value.
template <class T>
GYRE_FN void AtomicStore(T& target, T value) {
#ifdef __CUDACC__
  *static_cast<volatile T*>(&target) = value;
#else
  __atomic_store_n(&target, value, __ATOMIC_RELAXED);
#endif
}

/// Returns whether the target held `expected`, and so now holds `desired`.
template <class T>
GYRE_FN bool AtomicReplace(T& target, T expected, T desired) {
#ifdef __CUDACC__
  return atomicCAS(&target, expected, desired) == expected;
#else
  return __atomic_compare_exchange_n(&target, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

template <class T>
GYRE_FN void AtomicMin(T& target, T value) {
  for (T seen = AtomicLoad(target); value < seen && !AtomicReplace(target, seen, value);) {
    seen = AtomicLoad(target);
  }
}

} // namespace gyre::GYRE_BACKEND
