#include "ThreadRanks.h"

#include <array>
#include <utility>

namespace gyre {
namespace {

TEST(Communicator, ExchangesAmongAnyNumberOfRanks) {
  for (int size = 1; size <= 37; ++size) {
    OnRanks(size, [size](Communicator& ranks) {
      const auto message = [](int from, int to) {
        return std::vector<int>((from + 2 * to) % 3, 100 * from + to);
      };
      std::vector<std::vector<int>> outgoing(size);
      for (int to = 0; to < size; ++to) {
        outgoing[to] = message(ranks.Rank(), to);
      }
      const auto incoming = ranks.Exchange(outgoing);
      for (int from = 0; from < size; ++from) {
        EXPECT_EQ(incoming[from], message(from, ranks.Rank()));
      }
      EXPECT_EQ(ranks.Sum(ranks.Rank()), size * (size - 1) / 2);
    });
  }
}

TEST(Communicator, AFailureWhileMessagesTravelStopsTheOthersAfterThem) {
  OnRanks(5, [](Communicator& ranks) {
    const std::vector<std::vector<int>> outgoing(5, {ranks.Rank()});
    if (ranks.Rank() == 2) {
      EXPECT_THROW(ranks.Exchange(outgoing, [] { throw std::range_error("meanwhile"); }), std::range_error);
      ranks.Announce(Outcome::Failed);
      return;
    }
    int calls = 0;
    EXPECT_EQ(ranks.Exchange(outgoing, [&] { ++calls; })[2], std::vector{2});
    EXPECT_EQ(calls, 1);
    EXPECT_THROW(ranks.Agree(), PeerStopped);
  });
}

TEST(Communicator, KeepsTheOrderOfRanks) {
  for (int size = 1; size <= 13; ++size) {
    OnRanks(size, [size](Communicator& ranks) {
      // Appending digits does not commute.
      using Digits = std::array<std::int64_t, 2>;
      const auto append = [](const Digits& a, const Digits& b) {
        return Digits{a[0] * b[1] + b[0], a[1] * b[1]};
      };
      const auto listOf = [](int rank) { return std::vector<int>(rank % 3 * std::size_t{50}, rank); };
      const auto joined = ranks.AllReduceEach(std::vector<Digits>(40, {ranks.Rank(), 16}), append);
      const auto lists = ranks.AllGatherLists(listOf(ranks.Rank()));
      EXPECT_EQ(joined,
                std::vector<Digits>(40, {0x0123456789abc >> 4 * (13 - size), std::int64_t{1} << 4 * size}));
      for (int rank = 0; rank < size; ++rank) {
        EXPECT_EQ(lists.at(rank), listOf(rank));
      }
      std::vector<std::vector<int>> distinct;
      for (const std::vector<int>& list : lists) {
        if (!list.empty() || distinct.empty()) {
          distinct.push_back(list);
        }
      }
      EXPECT_EQ(ranks.AllDistinctLists(listOf(ranks.Rank())), distinct);
      EXPECT_EQ(ranks.OfFirstRank(ranks.Rank() + 7), 7);
    });
  }
}

TEST(Communicator, AFailureStopsTheOthersAtTheirNextOperation) {
  const std::vector<int> large(1000, 1);
  const std::vector<std::function<void(Communicator&)>> operations{
      [&](Communicator& ranks) { ranks.AllGatherLists(large); },
      [&](Communicator& ranks) { ranks.AllDistinctLists(large); },
      [&](Communicator& ranks) { ranks.AllReduceEach(large, std::plus<>()); },
      [&](Communicator& ranks) { ranks.Exchange(std::vector<std::vector<int>>(ranks.Size(), large)); },
      [&](Communicator& ranks) { ranks.SwapWithNeighbours({}); }};
  for (int size = 2; size <= 7; ++size) {
    OnRanks(size, [&](Communicator& ranks) {
      for (int failing = 0; failing < size; ++failing) {
        for (const auto& operation : operations) {
          if (ranks.Rank() == failing) {
            EXPECT_EQ(ranks.Announce(Outcome::Failed), Outcome::Failed);
          } else {
            EXPECT_THROW(operation(ranks), PeerStopped);
          }
          EXPECT_EQ(ranks.Sum(1), size);
        }
      }
    });
  }
}

// The ranks fill a periodic cube, and each swaps a face with its six neighbours.
TEST(Communicator, TrafficGrowsWithTheLogarithmOfTheRanks) {
  constexpr std::size_t kPacket = 256;
  constexpr std::size_t kFace = 8000;
  for (const std::size_t rounds : {3, 6, 9}) {
    const int side = 1 << rounds / 3;
    OnRanks(side * side * side, [&](ThreadRank& ranks) {
      std::vector<Bytes> faces(ranks.Size());
      for (const int stride : {1, side, side * side}) {
        const int at = ranks.Rank() / stride % side;
        for (const int step : {1, side - 1}) {
          faces[ranks.Rank() + ((at + step) % side - at) * stride] = Bytes(kFace, 1);
        }
      }
      const std::size_t neighbours = side == 2 ? 3 : 6;
      const auto expectSent = [&](std::size_t packets, std::size_t faceCount) {
        EXPECT_EQ(std::exchange(ranks.messagesSent, 0), packets + faceCount);
        EXPECT_EQ(std::exchange(ranks.bytesSent, 0), packets * kPacket + faceCount * kFace);
      };
      EXPECT_EQ(ranks.Sum(1), ranks.Size());
      expectSent(rounds, 0);

      std::vector<Bytes> received = ranks.Exchange(faces);
      EXPECT_EQ(received, faces);
      expectSent(2 * rounds, neighbours);

      std::vector<Message> halo;
      for (int rank = 0; rank < ranks.Size(); ++rank) {
        if (!faces[rank].empty()) {
          halo.push_back({rank, faces[rank].data(), kFace, received[rank].data(), kFace});
        }
      }
      ranks.SwapWithNeighbours(halo);
      expectSent(rounds, neighbours);
    });
  }
}

} // namespace
} // namespace gyre
