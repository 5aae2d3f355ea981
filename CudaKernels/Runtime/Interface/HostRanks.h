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
  void Post(const std::vector<Message>& messages) override {
    if (!Posts()) {
      Communicator::Post(messages);
      return;
    }
    std::vector<GyreMessage> all;
    all.reserve(messages.size());
    for (const Message& message : messages) {
      all.push_back({message.rank, message.outgoing, static_cast<std::int64_t>(message.outgoingBytes),
                     message.incoming, static_cast<std::int64_t>(message.incomingBytes)});
    }
    Require(host_.post(host_.self, all.data(), static_cast<std::int32_t>(all.size())));
  }
  void Wait() override { Require(Posts() ? host_.wait(host_.self) : 1); }
  void Send(int rank, const void* data, std::size_t bytes) override {
    Require(host_.send(host_.self, rank, data, static_cast<std::int64_t>(bytes)));
  }
  void Receive(int rank, void* data, std::size_t bytes) override {
    Require(host_.receive(host_.self, rank, data, static_cast<std::int64_t>(bytes)));
  }

private:
  bool Posts() const { return Size() > 1 && host_.post != nullptr && host_.wait != nullptr; }

  static void Require(std::int32_t succeeded) {
    if (succeeded == 0) {
      throw Error("An MPI message between ranks failed.");
    }
  }

  const GyreHost& host_;
};

} // namespace gyre
