#pragma once

#include "Core/Exec/Error.h"
#include "Core/Exec/Ranks/Communicator.h"
#include "Runtime/Interface/gyre.h"

namespace gyre {

/// The ranks of a host, reached through its callbacks.
class HostRanks : public Communicator {
public:
  explicit HostRanks(const GyreHost& host) : host_(host) {}

  int Rank() const override { return Size() > 1 ? host_.rank : 0; }
  int Size() const override { return std::max(host_.rank_count, 1); }

protected:
  void GatherBytes(const void* mine, void* all, std::size_t bytes) override {
    if (Size() == 1) {
      Communicator::GatherBytes(mine, all, bytes);
      return;
    }
    Require(host_.all_gather(host_.self, mine, all, static_cast<std::int64_t>(bytes)));
  }
  void Send(int rank, const void* data, std::size_t bytes) override {
    Require(host_.send(host_.self, rank, data, static_cast<std::int64_t>(bytes)));
  }
  void Receive(int rank, void* data, std::size_t bytes) override {
    Require(host_.receive(host_.self, rank, data, static_cast<std::int64_t>(bytes)));
  }

private:
  static void Require(std::int32_t succeeded) {
    if (succeeded == 0) {
      throw Error("An MPI message between ranks failed.");
    }
  }

  const GyreHost& host_;
};

} // namespace gyre
