#pragma once

#include "Core/Exec/Backend.h"
#include "Core/Exec/Memory/HostColumn.h"

#include <cstring>

namespace gyre {

/// One value's term of the checksum, as XXH3 accumulates it: its bits, and the product of their halves under
/// a key. Here the key follows from the value's place, so that the terms add up in any order.
GYRE_HOST_FN std::uint64_t ChecksumTerm(double value, std::uint64_t place) {
  std::uint64_t bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  const std::uint64_t keyed = bits ^ (place + 1) * 0x9e3779b97f4a7c15;
  return (keyed & 0xffffffff) * (keyed >> 32) + (bits << 32 | bits >> 32);
}

/// The sum of the terms of the first rows, on the host.
std::uint64_t ChecksumOf(const HostColumn<double>& column, std::size_t rows);

} // namespace gyre
