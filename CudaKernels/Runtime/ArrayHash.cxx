#include "Runtime/ArrayHash.h"

#include "Core/Exec/Launch/HostThreads.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gyre {
namespace {

/// A block stays in the cache from its reading to its hashing.
constexpr std::size_t kBlockBytes = 16384;

std::uint64_t HashOf(const std::vector<std::uint64_t>& numbers) {
  return XXH3_64bits(numbers.data(), numbers.size() * sizeof(std::uint64_t));
}

} // namespace

ArrayHash::ArrayHash(HostColumn<std::uint8_t> bytes)
    : bytes_(std::move(bytes)), blockRows_(DivideRoundingUp(kBlockBytes, bytes_.Width())),
      hashes_(DivideRoundingUp(bytes_.Rows(), blockRows_)) {}

void ArrayHash::Take(std::size_t first, std::size_t last) {
  const std::size_t width = bytes_.Width();
  std::vector<std::uint8_t> copy;
  for (std::size_t block = DivideRoundingUp(first, blockRows_); block * blockRows_ < last; ++block) {
    if (hashes_[block] != 0) {
      continue;
    }
    const std::size_t row = block * blockRows_;
    const std::size_t rows = std::min(blockRows_, bytes_.Rows() - row);
    if (bytes_.Direct() == nullptr) {
      copy.resize(rows * width);
      bytes_.Read(row, rows, copy.data());
    }
    hashes_[block] =
        XXH3_64bits(copy.empty() ? bytes_.Direct() + row * width : copy.data(), rows * width) | 1;
  }
}

std::uint64_t ArrayHash::Finish(const std::vector<std::shared_ptr<ArrayHash>>& arrays,
                                std::vector<std::uint64_t> numbers) {
  constexpr std::size_t kBlocksInChunk = kMebibyte / kBlockBytes;
  std::vector<std::pair<ArrayHash*, std::size_t>> left;
  for (const auto& array : arrays) {
    for (std::size_t block = 0; block < array->hashes_.size(); ++block) {
      if (array->hashes_[block] == 0) {
        left.emplace_back(array.get(), block * array->blockRows_);
      }
    }
  }
  RunChunks(left.size(), kBlocksInChunk, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      left[i].first->Take(left[i].second, left[i].second + 1);
    }
  });
  for (const auto& array : arrays) {
    numbers.push_back(HashOf(array->hashes_));
  }
  return HashOf(numbers);
}

} // namespace gyre
