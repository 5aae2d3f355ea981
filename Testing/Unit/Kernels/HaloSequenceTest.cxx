// Multigrid cycles swap their halos without the packets that carry a rank's status.
#include "Core/Exec/Error.h"
#include "ThreadRanks.h"
#include "Toolkit/Linear/AlgebraicMultigrid.h"

#include <chrono>
#include <utility>

namespace gyre::on_cpu {
namespace {

/// Second differences on a chain of nodes that runs through all ranks, and is fixed beyond its ends.
std::unique_ptr<Multigrid> MakeChain(Halo& layout) {
  const Index rank = Ranks().Rank();
  const Index count = layout.Owned();
  const Index before = layout.LocalIndexOf({rank > 0 ? rank - 1 : kNone, count - 1});
  const Index after = layout.LocalIndexOf({rank + 1 < Ranks().Size() ? rank + 1 : kNone, 0});
  layout.Connect();
  const auto writeRow = [=](Index i, RowWriter& write) {
    write(i, 2);
    for (const Index neighbour : {i > 0 ? i - 1 : before, i + 1 < count ? i + 1 : after}) {
      if (neighbour != kNone) {
        write(neighbour, -1);
      }
    }
  };
  return BuildAlgebraicMultigrid(ListRows("make a chain", count, writeRow), layout);
}

struct Cycle {
  explicit Cycle(Index nodes)
      : layout(nodes), multigrid(MakeChain(layout)), run(multigrid->MakeCycle()),
        ones(Upload(std::vector<double>(layout.Size(), 1))), x(Buffer<double>::Zeros(layout.Size())) {}

  Halo layout;
  std::unique_ptr<Multigrid> multigrid;
  LinearMap run;
  Buffer<double> ones;
  Buffer<double> x;
};

// With a right-hand side of ones, node i of n has the value (i + 1) (n - i) / 2.
TEST(HaloSequence, CyclesSolveAChainAcrossRanks) {
  constexpr int kRanks = 5;
  constexpr Index kNodes = 6000;
  OnRanks(kRanks, [](Communicator& ranks) {
    RunOptions options;
    options.communicator = &ranks;
    const gyre::Run run(options);
    Cycle cycle(kNodes);
    const auto apply = [&](Span<double> in, Span<double> out) { cycle.multigrid->Apply(in, out); };
    const LinearSystem system{cycle.layout, apply, cycle.ones.Read(), 1e-7, 40, true, [](Span<double>) {}};
    EXPECT_LT(SolveByKrylov(system, cycle.run, cycle.x.Write()).back(), 1e-6);
    for (const Index own : {0, kNodes - 1}) {
      const double i = ranks.Rank() * kNodes + own;
      const double exact = (i + 1) * (kRanks * kNodes - i) / 2;
      EXPECT_NEAR(DownloadOne(cycle.x, own), exact, 1e-6 * exact);
    }
  });
}

// Each of the two collective operations, the start and the gather of the coarsest levels, has four rounds.
// The gather's values follow its packets.
TEST(HaloSequence, OnlyTwoOperationsOfACycleReachBeyondTheNeighbours) {
  OnRanks(16, [](ThreadRank& ranks) {
    RunOptions options;
    options.communicator = &ranks;
    const gyre::Run run(options);
    Cycle cycle(1500);
    int toOthers = 0;
    ranks.onSend = [&](int rank) { toOthers += std::abs(rank - ranks.Rank()) > 1 ? 1 : 0; };
    ranks.messagesSent = 0;
    cycle.run(cycle.ones.Write(), cycle.x.Write());
    // The first round's partner is a neighbour.
    EXPECT_EQ(toOthers, 3 * 3);
    EXPECT_GE(ranks.messagesSent, 3 * 4 + 5 + 6) << "five swaps on the finest level, and six on the next";
    ranks.onSend = nullptr;
  });
}

// The rank dawdles before one of its messages, so that its next step asks for progress, and is aborted.
TEST(HaloSequence, AnAbortAtAnyStepReachesAllRanks) {
  OnRanks(3, [](ThreadRank& ranks) {
    bool isAborted = false;
    RunOptions options;
    options.communicator = &ranks;
    options.progress = [&](double) { return !std::exchange(isAborted, false); };
    const gyre::Run run(options);
    Cycle cycle(6000);
    const auto runCycle = [&] {
      ranks.messagesSent = 0;
      cycle.run(cycle.ones.Write(), cycle.x.Write());
      return ranks.messagesSent;
    };
    const std::size_t messages = ranks.OfFirstRank(runCycle());
    const std::vector<double> undisturbed = Download(cycle.x);
    for (std::size_t last = 1; last <= messages; ++last) {
      if (ranks.Rank() == 0) {
        ranks.onSend = [&](int) {
          if (ranks.messagesSent == last) {
            isAborted = true;
            std::this_thread::sleep_for(std::chrono::milliseconds(60));
          }
        };
        EXPECT_THROW(runCycle(), Aborted) << last;
        ranks.onSend = nullptr;
        ranks.Announce(Outcome::Aborted);
      } else {
        EXPECT_THROW((runCycle(), ranks.Agree()), PeerStopped) << last;
      }
    }
    runCycle();
    EXPECT_EQ(Download(cycle.x), undisturbed);
  });
}

} // namespace
} // namespace gyre::on_cpu
