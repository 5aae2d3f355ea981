#pragma once

#include "Core/Exec/Memory/Buffer.h"

/// Compiled once a device, in Cpu/ and Cuda/: CUB is slow to compile.
namespace gyre::GYRE_BACKEND {

/// Replaces each count by the sum of those before it, and returns the sum of all. The offsets are only
/// meaningful where that sum fits an Index.
std::int64_t ExclusiveScan(Span<Index> counts);

/// Sorts the keys by their low `bits` bits, stably, and returns where each one came from.
Buffer<Index> SortKeys(Buffer<std::uint64_t>& keys, int bits);

} // namespace gyre::GYRE_BACKEND
