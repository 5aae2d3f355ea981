#include "Core/Exec/Primitives/Primitives.h"

#include "Core/Exec/Primitives/Algorithms.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace gyre::on_cuda {
namespace {

constexpr int kScanThreads = 512;
constexpr int kItemsOfThread = 4;
constexpr std::size_t kTile = kScanThreads * kItemsOfThread;

using Wide = std::int64_t;

/// The sum of a range, for all threads of the block.
template <class T>
__device__ Wide SumInBlock(const T* values, std::size_t first, std::size_t last) {
  using Reduction = cub::BlockReduce<Wide, kScanThreads>;
  __shared__ Reduction::TempStorage storage;
  __shared__ Wide total;
  Wide sum = 0;
  for (std::size_t i = first + threadIdx.x; i < last; i += kScanThreads) {
    sum += values[i];
  }
  sum = Reduction(storage).Sum(sum);
  if (threadIdx.x == 0) {
    total = sum;
  }
  __syncthreads();
  return total;
}

__global__ void __launch_bounds__(kScanThreads)
    SumStretches(Span<Index> counts, std::size_t length, Wide* sums) {
  const Wide sum =
      SumInBlock(counts.Data(), blockIdx.x * length, min(counts.Size(), (blockIdx.x + 1) * length));
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
  }
}

__global__ void __launch_bounds__(kScanThreads)
    ScanStretches(Span<Index> counts, std::size_t length, const Wide* sums, Wide* total) {
  using Scan = cub::BlockScan<Wide, kScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Wide before = SumInBlock(sums, 0, blockIdx.x);
  const std::size_t last = min(counts.Size(), (blockIdx.x + 1) * length);
  for (std::size_t tile = blockIdx.x * length; tile < last; tile += kTile) {
    const std::size_t first = tile + threadIdx.x * kItemsOfThread;
    Wide items[kItemsOfThread];
    for (int k = 0; k < kItemsOfThread; ++k) {
      items[k] = first + k < last ? counts[first + k] : 0;
    }
    Wide ofTile = 0;
    Scan(storage).ExclusiveSum(items, items, ofTile);
    for (int k = 0; k < kItemsOfThread && first + k < last; ++k) {
      counts[first + k] = static_cast<Index>(before + items[k]);
    }
    before += ofTile;
    __syncthreads();
  }
  if (blockIdx.x + 1 == gridDim.x && threadIdx.x == 0) {
    *total = before;
  }
}

} // namespace

// Reduce, then scan. Most scans are short, so their time is that of launching and waiting: this takes one or
// two launches, of which the last hands the 64-bit total to the host.
std::int64_t ExclusiveScan(Span<Index> counts) {
  constexpr std::size_t kMaxBlocks = 1024;
  constexpr std::size_t kMaxTilesAlone = 3;
  if (counts.Empty()) {
    return 0;
  }
  const std::size_t tiles = DivideRoundingUp(counts.Size(), kTile);
  const std::size_t length = kTile * (tiles <= kMaxTilesAlone ? tiles : DivideRoundingUp(tiles, kMaxBlocks));
  const auto blocks = static_cast<unsigned>(DivideRoundingUp(counts.Size(), length));
  Buffer<Wide> sums(blocks - 1);
  const Mailbox mailbox;
  auto* const total = static_cast<Wide*>(mailbox.Memory());
  const Launch launch("scan");
  if (blocks > 1) {
    SumStretches<<<blocks - 1, kScanThreads, 0, Stream()>>>(counts, length, sums.Write().Data());
  }
  ScanStretches<<<blocks, kScanThreads, 0, Stream()>>>(counts, length, sums.Read().Data(), total);
  launch.Check();
  gpu::Synchronize();
  return *total;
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
  const Launch launch("sort");
  std::size_t bytes = 0;
  // CUB is called once to size its scratch memory, and once to work.
  const auto sort = [&](void* scratch) {
    Check(
        cub::DeviceRadixSort::SortPairs(scratch, bytes, keyPair, originPair, keys.Count(), 0, bits, Stream()),
        "sorting");
  };
  sort(nullptr);
  Buffer<char> scratch(bytes + 1);
  sort(scratch.Write().Data());
  if (keyPair.selector != 0) {
    keys = std::move(otherKeys);
  }
  return std::move(originPair.selector != 0 ? otherOrigins : origins);
}

} // namespace gyre::on_cuda
