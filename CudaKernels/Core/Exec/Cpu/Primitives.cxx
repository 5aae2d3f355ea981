#include "Core/Exec/Primitives/Primitives.h"

#include "Core/Exec/Cpu/CountingSort.h"
#include "Core/Exec/Primitives/Algorithms.h"

#include <numeric>

namespace gyre::on_cpu {

std::int64_t ExclusiveScan(Span<Index> counts) {
  const ProfiledStep step("scan");
  constexpr std::size_t kChunk = std::size_t{1} << 17;
  std::vector<std::int64_t> starts(DivideRoundingUp(counts.Size(), kChunk) + 1);
  RunChunks(counts.Size(), kChunk, [&](std::size_t first, std::size_t last) {
    starts[first / kChunk + 1] =
        std::accumulate(counts.begin() + first, counts.begin() + last, std::int64_t{0});
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  RunChunks(counts.Size(), kChunk, [&](std::size_t first, std::size_t last) {
    std::int64_t sum = starts[first / kChunk];
    for (Index& count : counts.Slice(first, last - first)) {
      sum += std::exchange(count, static_cast<Index>(sum));
    }
  });
  return starts.back();
}

// A least-significant-digit radix sort.
Buffer<Index> SortKeys(Buffer<std::uint64_t>& keys, int bits) {
  const ProfiledStep step("sort");
  constexpr int kDigitBits = 11;
  Buffer<Index> origins = Tabulate<Index>("number keys", keys.Count(), [](Index i) { return i; });
  Buffer<std::uint64_t> nextKeys(keys.Size());
  Buffer<Index> nextOrigins(keys.Size());
  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const std::uint64_t mask = (std::uint64_t{1} << std::min(kDigitBits, bits - shift)) - 1;
    const auto digitOf = [=, from = keys.Read()](std::size_t i) { return from[i] >> shift & mask; };
    const auto place = [from = keys.Read(), to = nextKeys.Write(), fromOrigins = origins.Read(),
                        toOrigins = nextOrigins.Write()](std::size_t i, Index at) {
      to[at] = from[i];
      toOrigins[at] = fromOrigins[i];
    };
    CountingSort(keys.Size(), mask + 1, digitOf, place);
    std::swap(keys, nextKeys);
    std::swap(origins, nextOrigins);
  }
  return origins;
}

} // namespace gyre::on_cpu
