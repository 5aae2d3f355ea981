#include "Core/Exec/Primitives/Primitives.h"

#include "Core/Exec/Primitives/Algorithms.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace gyre::on_cuda {
namespace {

/// CUB is called once to size its scratch memory, and once to work.
template <class Call>
void WithScratch(const char* label, const Call& call) {
  const Launch launch(label);
  std::size_t bytes = 0;
  Check(call(nullptr, bytes), label);
  Buffer<char> scratch(bytes + 1);
  Check(call(scratch.Write().Data(), bytes), label);
}

} // namespace

std::int64_t ExclusiveScan(Span<Index> counts) {
  if (counts.Empty()) {
    return 0;
  }
  // The total is summed separately, in 64 bits, so that an overflow of the offsets can be detected.
  Buffer<std::int64_t> total(1);
  WithScratch("summing", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, counts.Data(), total.Write().Data(), counts.Size(),
                                  Stream());
  });
  WithScratch("scanning", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, counts.Data(), counts.Data(), counts.Size(),
                                         Stream());
  });
  return DownloadOne(total);
}

Buffer<Index> SortKeys(Buffer<std::uint64_t>& keys, int bits) {
  Buffer<Index> origins = Tabulate<Index>(
      "number keys", keys.Count(), GYRE_LAMBDA(Index i) { return i; });
  if (keys.Empty()) {
    return origins;
  }
  Buffer<std::uint64_t> otherKeys(keys.Size());
  Buffer<Index> otherOrigins(keys.Size());
  cub::DoubleBuffer<std::uint64_t> keyPair(keys.Write().Data(), otherKeys.Write().Data());
  cub::DoubleBuffer<Index> originPair(origins.Write().Data(), otherOrigins.Write().Data());
  WithScratch("sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keyPair, originPair, keys.Count(), 0, bits,
                                           Stream());
  });
  if (keyPair.selector != 0) {
    keys = std::move(otherKeys);
  }
  return std::move(originPair.selector != 0 ? otherOrigins : origins);
}

} // namespace gyre::on_cuda
