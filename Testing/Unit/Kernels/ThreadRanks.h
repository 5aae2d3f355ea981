#pragma once

#include "Core/Exec/Ranks/Communicator.h"

#include <gtest/gtest.h>

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace gyre {

/// Ranks as threads. A send blocks until it is received, as MPI's may, so a wrong order deadlocks.
class ThreadRank : public Communicator {
public:
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable changed;
    std::map<int, std::pair<const void*, std::size_t>> offers;
  };

  ThreadRank(std::vector<Mailbox>& mailboxes, int rank) : mailboxes_(mailboxes), rank_(rank) {}
  int Rank() const override { return rank_; }
  int Size() const override { return static_cast<int>(mailboxes_.size()); }

  std::size_t messagesSent = 0;
  std::size_t bytesSent = 0;
  std::size_t bytesReceived = 0;
  /// Told of each message before it is sent.
  std::function<void(int rank)> onSend;

protected:
  void Send(int rank, const void* data, std::size_t bytes) override {
    messagesSent += 1;
    bytesSent += bytes;
    if (onSend) {
      onSend(rank);
    }
    Mailbox& box = mailboxes_[rank];
    std::unique_lock lock(box.mutex);
    box.offers[rank_] = {data, bytes};
    box.changed.notify_all();
    box.changed.wait(lock, [&] { return box.offers.count(rank_) == 0; });
  }

  void Receive(int rank, void* data, std::size_t bytes) override {
    bytesReceived += bytes;
    Mailbox& box = mailboxes_[rank_];
    std::unique_lock lock(box.mutex);
    box.changed.wait(lock, [&] { return box.offers.count(rank) != 0; });
    const auto [sent, size] = box.offers.extract(rank).mapped();
    EXPECT_EQ(size, bytes);
    std::memcpy(data, sent, std::min(size, bytes));
    box.changed.notify_all();
  }

private:
  std::vector<Mailbox>& mailboxes_;
  int rank_;
};

inline void OnRanks(int size, const std::function<void(ThreadRank&)>& work) {
  std::vector<ThreadRank::Mailbox> mailboxes(size);
  std::vector<std::thread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank communicator(mailboxes, rank);
      work(communicator);
    });
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
}

} // namespace gyre
