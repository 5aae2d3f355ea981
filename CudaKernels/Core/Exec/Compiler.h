#pragma once

// The extensions of GCC and Clang that make the CPU's kernels faster, each with a form in standard C++ that
// gives the same bits. GYRE_STANDARD_CXX selects those forms, so that they can be tested with any compiler.

#include <cstdint>

#if defined(__GNUC__) && !defined(GYRE_STANDARD_CXX)
#define GYRE_GNU_EXTENSIONS
#define GYRE_ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#define GYRE_GNU_PRAGMA(text) _Pragma(text)
#else
#define GYRE_ATTRIBUTES(...)
#define GYRE_GNU_PRAGMA(text)
#endif

#if defined(GYRE_GNU_EXTENSIONS) && defined(__x86_64__)
/// Single functions can be compiled for AVX2, and chosen at run time.
#define GYRE_AVX2_FUNCTIONS
#endif

namespace gyre {

constexpr int CountSetBits(std::uint64_t bits) {
#ifdef GYRE_GNU_EXTENSIONS
  return __builtin_popcountll(bits);
#else
  int count = 0;
  for (; bits != 0; bits &= bits - 1) {
    ++count;
  }
  return count;
#endif
}

/// Some bit must be set, here and in HighestSetBit().
constexpr int LowestSetBit(std::uint64_t bits) {
#ifdef GYRE_GNU_EXTENSIONS
  return __builtin_ctzll(bits);
#else
  return CountSetBits(~bits & (bits - 1));
#endif
}

constexpr int HighestSetBit(std::uint64_t bits) {
#ifdef GYRE_GNU_EXTENSIONS
  return 63 - __builtin_clzll(bits);
#else
  int highest = 0;
  while ((bits >>= 1) != 0) {
    ++highest;
  }
  return highest;
#endif
}

inline void Prefetch([[maybe_unused]] const void* address) {
#ifdef GYRE_GNU_EXTENSIONS
  __builtin_prefetch(address);
#endif
}

inline bool HasAvx2() {
#ifdef GYRE_AVX2_FUNCTIONS
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

} // namespace gyre
