#include "Core/Exec/Ranks/SpreadSets.h"

#include "ThreadRanks.h"

#include <numeric>
#include <random>

namespace gyre::on_cpu {
namespace {

constexpr Index kParts = 8;

/// Runs check(sets, places) on each rank. The parts of all ranks have those places in a shuffled row, which
/// is cut into chains of the given length. Returns the first rank's messages.
template <class Check>
std::size_t OnChains(int size, Index length, const Check& check) {
  std::vector<Index> places(static_cast<std::size_t>(size) * kParts);
  std::iota(places.begin(), places.end(), 0);
  std::shuffle(places.begin(), places.end(), std::mt19937(size));
  std::size_t messages = 0;
  OnRanks(size, [&](ThreadRank& ranks) {
    RunOptions options;
    options.communicator = &ranks;
    const Run run(options);
    std::vector<Joint> joints;
    for (Index part = 0; part < kParts; ++part) {
      const Index place = places[ranks.Rank() * kParts + part];
      for (const Index end : {place, place + 1}) {
        if (end % length != 0) {
          joints.push_back({static_cast<std::uint64_t>(end), end % size, part});
        }
      }
    }
    const SpreadSets sets(joints);
    if (ranks.Rank() == 0) {
      messages = ranks.messagesSent;
    }
    check(sets, places);
  });
  return messages;
}

TEST(SpreadSets, FindTheirFirstPartsAndTheirSums) {
  for (const int size : {1, 2, 5, 16}) {
    for (const Index length : {1, 4, kParts}) {
      OnChains(size, length, [length](const SpreadSets& sets, const std::vector<Index>& places) {
        const Index* own = &places[static_cast<std::size_t>(Ranks().Rank()) * kParts];
        std::vector<Index> sums(own, own + kParts);
        sets.Complete(sums, Plus());
        for (Index part = 0; part < kParts; ++part) {
          const Index chain = own[part] / length;
          const auto isInChain = [&](Index place) { return place / length == chain; };
          const auto first =
              static_cast<Index>(std::find_if(places.begin(), places.end(), isInChain) - places.begin());
          EXPECT_EQ(sets.RootOf(part).Key(), (Address{first / kParts, first % kParts}.Key()));
          EXPECT_EQ(sums[part], chain * length * length + length * (length - 1) / 2);
        }
      });
    }
  }
}

TEST(SpreadSets, ALongChainTakesFewRounds) {
  constexpr int kRanks = 32;
  const auto ignore = [](const SpreadSets&, const std::vector<Index>&) {};
  // Passing labels from part to part would take 16 times as many rounds for the longer chain.
  EXPECT_LT(OnChains(kRanks, kRanks * kParts, ignore), 3 * OnChains(kRanks, kRanks * kParts / 16, ignore));
}

} // namespace
} // namespace gyre::on_cpu
