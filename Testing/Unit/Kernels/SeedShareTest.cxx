#include "Analysis/Streamlines/SeedShare.h"

#include "Core/Exec/Run.h"
#include "ThreadRanks.h"
#include "Toolkit/Spatial/ClosestPoints.h"

#include <cmath>

namespace gyre {
namespace {

void RunOnRanks(int size, const std::function<void(ThreadRank&)>& work) {
  OnRanks(size, [&](ThreadRank& ranks) {
    RunOptions options;
    options.communicator = &ranks;
    const Run run(options);
    work(ranks);
  });
}

Seed SeedNumber(std::size_t number) {
  return {static_cast<double>(number), 0, 1};
}

TEST(SeedShare, IsEvenAndInOrderWithoutAnyRankReceivingAll) {
  constexpr int kRanks = 32;
  constexpr std::size_t kOnRank = 1000;
  RunOnRanks(kRanks, [](ThreadRank& ranks) {
    // Every other rank is empty. The others repeat the last ten seeds of the one before.
    const std::size_t first = ranks.Rank() / 2 * kOnRank;
    std::vector<Seed> own;
    for (std::size_t i = first < 10 ? 0 : first - 10; ranks.Rank() % 2 == 1 && i < first + kOnRank; ++i) {
      own.push_back(SeedNumber(i));
    }
    const SeedShare share = ShareSeeds(DropCopies(own), 2);
    EXPECT_EQ(share.total, kRanks / 2 * kOnRank);
    EXPECT_EQ(share.first, ranks.Rank() * kOnRank);
    std::vector<Seed> expected;
    for (std::size_t i = 0; i < kOnRank; ++i) {
      expected.push_back(SeedNumber((share.first + i) % share.total));
    }
    EXPECT_EQ(share.seeds, expected);
    EXPECT_LT(ranks.bytesReceived, share.total * sizeof(Seed) / 4);
  });
}

TEST(SeedShare, KeepsWhatOneRankRepeatsAndWhatIsNoNumber) {
  RunOnRanks(3, [](ThreadRank& ranks) {
    const double zero = ranks.Rank() == 0 ? 0.0 : -0.0;
    const std::vector<Seed> own{{zero, 1, 2}, {std::nan(""), 0, 0}, {zero, 1, 2}};
    EXPECT_EQ(DropCopies(own).size(), ranks.Rank() == 0 ? 3U : 1U);
  });
}

TEST(SeedShare, FindsTheClosestWallOnAnyRank) {
  constexpr int kRanks = 8;
  RunOnRanks(kRanks, [](ThreadRank& ranks) {
    using on_cpu::Vec3;
    // Each even rank has a wall in the plane x = rank.
    const double x = ranks.Rank();
    const std::vector<on_cpu::Triangle> walls(ranks.Rank() % 2 == 0 ? 1 : 0,
                                              {{{x, 0, 0}, {x, 9, 0}, {x, 0, 9}}});
    const auto closest =
        on_cpu::FindClosestOnAllRanks(walls, {{kRanks - x - 1.1, 1, 2}, {std::nan(""), 0, 0}});
    const int wall = (kRanks - 1 - ranks.Rank()) / 2 * 2;
    EXPECT_LT(Norm(closest[0].place - Vec3{1.0 * wall, 1, 2}), 1e-14);
    EXPECT_TRUE(std::isinf(closest[1].squaredDistance));
  });
}

} // namespace
} // namespace gyre
