#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace gyre {

using Index = std::int32_t;
constexpr Index kNone = -1;
constexpr Index kMaxIndex = std::numeric_limits<Index>::max();

enum class Device : std::uint8_t { Cpu, Cuda };
enum class Location : std::uint8_t { Points, Cells };
enum class ScalarType : std::uint8_t { Float32, Float64, Int32, Int64, UInt8 };

constexpr Location Other(Location location) {
  return location == Location::Points ? Location::Cells : Location::Points;
}

constexpr std::size_t SizeOf(ScalarType type) {
  switch (type) {
  case ScalarType::UInt8: return 1;
  case ScalarType::Float32:
  case ScalarType::Int32: return 4;
  default: return 8;
  }
}

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

constexpr std::size_t DivideRoundingUp(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}

/// The bits that the numbers below `count` need.
constexpr int BitsFor(std::uint64_t count) {
  int bits = 0;
  while (bits < 64 && std::uint64_t{1} << bits < count) {
    ++bits;
  }
  return bits;
}

} // namespace gyre
