#pragma once

#include "Core/Exec/Primitives/Algorithms.h"

/// Loops in which items add to the keys that they name, as cells do to their points.
///
/// A GPU does that with atomics, which cost a CPU more than the work itself. So there each thread owns a
/// stretch of the keys, and visits the items that name any of them, in order. That holds at any thread count,
/// so even sums of reals repeat bit for bit.
namespace gyre::GYRE_BACKEND {

/// The keys that a thread may write to. A CPU thread has its range to itself. On a GPU, every thread may
/// write to every key, and so must use atomics.
struct OwnedRange {
  Index first = 0;
  Index count = kMaxIndex;

  GYRE_FN bool Owns(Index key) const {
    return kOnGpu || static_cast<std::uint32_t>(key - first) < static_cast<std::uint32_t>(count);
  }

  /// Returns the number before.
  GYRE_FN static Index Increment(Index& counter) { return kOnGpu ? AtomicAdd(counter, 1) : counter++; }

  GYRE_FN static void Toggle(Word& target, Word bits) {
    if constexpr (kOnGpu) {
      AtomicXor(target, bits);
    } else {
      target ^= bits;
    }
  }
};

/// Cuts the keys into equal stretches, one for each bit of a word.
class Zones {
public:
  static constexpr int kCount = 64;

  Zones() = default;
  explicit Zones(Index keyCount)
      : keyCount_(keyCount),
        scale_(static_cast<std::uint32_t>((Word{kCount} << 32) / std::max(keyCount, kCount + 1))) {}

  GYRE_FN Word BitOf(Index key) const {
    return Word{1} << (Word{static_cast<std::uint32_t>(key)} * scale_ >> 32);
  }

  Index KeyCount() const { return keyCount_; }
  Index FirstKeyOf(std::size_t zone) const {
    return static_cast<Index>(std::min<Word>(keyCount_, DivideRoundingUp(zone << 32, scale_)));
  }

private:
  Index keyCount_ = 0;
  std::uint32_t scale_ = 1;
};

struct ScatterPlan {
  static constexpr Index kBatch = 64;

  Zones zones;
  Index itemCount = 0;
  /// For each batch of items, a superset of the zones that they write to. Without it, one CPU thread does all
  /// the work.
  Span<const Word> reach;
  /// The cost of an item, as in ForEachLong().
  int cost = 1;

  static Index EndOfBatch(Index batch, Index itemCount) {
    return batch * kBatch + std::min(kBatch, itemCount - batch * kBatch);
  }
};

/// Makes a ScatterPlan::reach where one would help. zonesOf(first, last) gives the bits of the zones that
/// those items name.
template <class ZonesOf>
Buffer<Word> SurveyZones(Index itemCount, [[maybe_unused]] const ZonesOf& zonesOf) {
  constexpr Index kMinItems = 4096;
  Buffer<Word> reachBuffer(
      kOnGpu || itemCount < kMinItems ? 0 : DivideRoundingUp(itemCount, ScatterPlan::kBatch));
#ifndef __CUDACC__
  const Span<Word> reach = reachBuffer.Write();
  ForEachWide("survey zones", reach.Count(), ScatterPlan::kBatch, [=](Index batch) {
    reach[batch] = zonesOf(batch * ScatterPlan::kBatch, ScatterPlan::EndOfBatch(batch, itemCount));
  });
#endif
  return reachBuffer;
}

#ifndef __CUDACC__

/// An item between two owned ranges is visited twice, so there are only as many as the threads and abort
/// need.
inline std::size_t CountOwnedRanges(const ScatterPlan& plan) {
  constexpr std::size_t kMaxWorkInOwnedRange = std::size_t{1} << 22;
  const std::size_t threads = Run::Current().Threads();
  const std::size_t work = static_cast<std::size_t>(plan.itemCount) * plan.cost;
  const std::size_t rounds = DivideRoundingUp(work, threads * kMaxWorkInOwnedRange);
  return plan.reach.Empty() ? 1 : std::min<std::size_t>(Zones::kCount, threads * rounds);
}

template <class Body>
struct BatchesOfOwnedRange {
  ScatterPlan plan;
  Word zones;
  OwnedRange ownedRange;
  Body body;

  void operator()(Index batch) const {
    if (plan.reach.Empty() || (plan.reach[batch] & zones) != 0) {
      body(batch * ScatterPlan::kBatch, ScatterPlan::EndOfBatch(batch, plan.itemCount), ownedRange);
    }
  }
};

/// Scatter() with body(first item, last item, owned range).
template <Vectors Width, class Body>
void ScatterBatches(const char* label, const ScatterPlan& plan, const Body& body) {
  const ProfiledStep step(label);
  const std::size_t ownedRanges = CountOwnedRanges(plan);
  const auto batches = static_cast<Index>(DivideRoundingUp(plan.itemCount, ScatterPlan::kBatch));
  const auto loop = ChooseChunkLoop<Width, BatchesOfOwnedRange<Body>>();
  RunChunks(ownedRanges, 1, [&](std::size_t i, std::size_t) {
    const std::size_t firstZone = i * Zones::kCount / ownedRanges;
    const std::size_t lastZone = (i + 1) * Zones::kCount / ownedRanges;
    const Word zones = ~Word{0} >> (Zones::kCount - (lastZone - firstZone)) << firstZone;
    const Index firstKey = plan.zones.FirstKeyOf(firstZone);
    loop(0, batches, {plan, zones, {firstKey, plan.zones.FirstKeyOf(lastZone) - firstKey}, body});
  });
}

#endif

/// Runs body(item, owned range), which must write only to the keys in that range. An item may come several
/// times, with different ranges.
template <class Body>
void Scatter(const char* label, const ScatterPlan& plan, const Body& body) {
#ifdef __CUDACC__
  ForEach(
      label, plan.itemCount, GYRE_LAMBDA(Index item) { body(item, OwnedRange()); });
#else
  ScatterBatches<Vectors::Narrow>(label, plan, [body](Index first, Index last, OwnedRange ownedRange) {
    for (Index item = first; item < last; ++item) {
      body(item, ownedRange);
    }
  });
#endif
}

} // namespace gyre::GYRE_BACKEND
