#include "Core/Exec/Ranks/Communicator.h"

#include <gtest/gtest.h>

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace gyre {
namespace {

/// Ranks as threads. A send blocks until it is received, as MPI's may, so a wrong order deadlocks.
class ThreadRank : public Communicator {
public:
  struct DiscreteLaplacian {
    int size;
    std::mutex mutex;
    std::condition_variable changed;
    std::map<std::pair<int, int>, const void*> offered;
  };

  ThreadRank(DiscreteLaplacian& laplacian, int rank) : laplacian_(laplacian), rank_(rank) {}
  int Rank() const override { return rank_; }
  int Size() const override { return laplacian_.size; }

protected:
  void Send(int rank, const void* data, std::size_t /*bytes*/) override {
    std::unique_lock lock(laplacian_.mutex);
    laplacian_.offered[{rank_, rank}] = data;
    laplacian_.changed.notify_all();
    laplacian_.changed.wait(lock, [&] { return laplacian_.offered.count({rank_, rank}) == 0; });
  }

  void Receive(int rank, void* data, std::size_t bytes) override {
    std::unique_lock lock(laplacian_.mutex);
    laplacian_.changed.wait(lock, [&] { return laplacian_.offered.count({rank, rank_}) != 0; });
    std::memcpy(data, laplacian_.offered.extract({rank, rank_}).mapped(), bytes);
    laplacian_.changed.notify_all();
  }

  void GatherBytes(const void* mine, void* all, std::size_t bytes) override {
    for (int sender = 0; sender < Size(); ++sender) {
      char* slot = static_cast<char*>(all) + sender * bytes;
      if (sender != rank_) {
        Receive(sender, slot, bytes);
        continue;
      }
      std::memcpy(slot, mine, bytes);
      for (int other = 0; other < Size(); ++other) {
        if (other != rank_) {
          Send(other, mine, bytes);
        }
      }
    }
  }

private:
  DiscreteLaplacian& laplacian_;
  int rank_;
};

void OnRanks(int size, const std::function<void(Communicator&)>& work) {
  ThreadRank::DiscreteLaplacian laplacian{size};
  std::vector<std::thread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank communicator(laplacian, rank);
      work(communicator);
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

TEST(Communicator, ExchangesAmongAnyNumberOfRanks) {
  for (int size = 1; size <= 7; ++size) {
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

TEST(Communicator, AFailureStopsTheOthersAtTheirNextOperation) {
  OnRanks(4, [](Communicator& ranks) {
    ranks.Sum(1);
    if (ranks.Rank() == 2) {
      EXPECT_EQ(ranks.Announce(Outcome::Failed), Outcome::Failed);
    } else {
      EXPECT_THROW(ranks.AllGatherLists(std::vector<int>{1, 2}), PeerStopped);
    }
    EXPECT_EQ(ranks.Sum(1), 4);
  });
}

} // namespace
} // namespace gyre
