#pragma once

#include "Core/Exec/Backend.h"

namespace gyre::GYRE_BACKEND {

/// A bijection in which each bit of the result depends on all bits of the argument (SplitMix64's constants).
GYRE_HOST_FN std::uint64_t Scramble(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

/// A pseudo-random number in [0, 1), which is the same on every device.
GYRE_HOST_FN double UniformFrom(std::uint64_t seed) {
  return static_cast<double>(Scramble(seed) >> 11) * 0x1p-53;
}

} // namespace gyre::GYRE_BACKEND
