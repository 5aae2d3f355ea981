#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Exec/Primitives/Atomic.h"

#include <cmath>

namespace gyre::GYRE_BACKEND {

/// A set of indices that numbers its members in ascending order, without a scan or a wait for the host: a bit
/// vector with a count for each block. A rank takes about the square root of the number of words.
struct RankedBitsView {
  static constexpr Index kBits = 64;

  /// The blocks' counts, and then the bits.
  Span<Word> words;
  Index blockCount;

  /// At most once for each index.
  GYRE_FN void Insert(Index i) const {
    AtomicAdd(words[i / kBits / blockCount], Word{1});
    AtomicXor(words[blockCount + i / kBits], Word{1} << i % kBits);
  }

  /// The number of members below i. Call it in a later kernel than Insert().
  GYRE_FN Index RankOf(Index i) const {
    const Index word = i / kBits;
    Index rank = CountOf(words[blockCount + word] & ((Word{1} << i % kBits) - 1));
    for (Index block = 0; block < word / blockCount; ++block) {
      rank += static_cast<Index>(words[block]);
    }
    for (Index earlier = word - word % blockCount; earlier < word; ++earlier) {
      rank += CountOf(words[blockCount + earlier]);
    }
    return rank;
  }

  GYRE_FN static Index CountOf(Word bits) {
#ifdef __CUDACC__
    return __popcll(bits);
#else
    return CountSetBits(bits);
#endif
  }
};

class RankedBits {
public:
  RankedBits() = default;
  /// For indices below `bound`. Clear it before use.
  explicit RankedBits(Index bound)
      : blockCount_(1 + static_cast<Index>(std::sqrt(static_cast<double>(bound) / RankedBitsView::kBits))),
        words_(std::size_t{1} * blockCount_ * (blockCount_ + 1)) {}

  void Clear() { FillBytes(words_.Write().Data(), 0, words_.Size() * sizeof(Word)); }
  RankedBitsView View() { return {words_.Write(), blockCount_}; }

private:
  Index blockCount_ = 0;
  Buffer<Word> words_;
};

} // namespace gyre::GYRE_BACKEND
