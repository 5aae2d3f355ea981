#include "Core/Exec/Ranks/Communicator.h"

#include <stdexcept>

namespace gyre {

Outcome Communicator::Announce(Outcome mine) {
  std::vector<Outcome> all(Size());
  GatherBytes(&mine, all.data(), sizeof(Outcome));
  return *std::max_element(all.begin(), all.end());
}

void Communicator::Agree() {
  const Outcome worst = Announce(Outcome::Done);
  if (worst != Outcome::Done) {
    throw PeerStopped(worst);
  }
}

void Communicator::Send(int /*rank*/, const void* /*data*/, std::size_t /*bytes*/) {
  throw std::logic_error("A serial run has no rank to send to.");
}

void Communicator::Receive(int /*rank*/, void* /*data*/, std::size_t /*bytes*/) {
  throw std::logic_error("A serial run has no rank to receive from.");
}

void Communicator::ExchangeSizes(std::vector<Message>& messages) {
  const std::size_t ranks = messages.size();
  std::vector<std::size_t> mine(ranks);
  std::vector<std::size_t> all(ranks * ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    mine[rank] = messages[rank].outgoingBytes;
  }
  Agree();
  GatherBytes(mine.data(), all.data(), ranks * sizeof(std::size_t));
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    messages[rank].incomingBytes = all[rank * ranks + Rank()];
  }
}

void Communicator::ExchangeContents(const std::vector<Message>& messages) {
  Agree();
  // Ranks pair up by XOR, one partner a round, and the lower one sends first: blocking calls cannot deadlock.
  for (int round = 1; round < 2 * Size(); ++round) {
    const int partner = Rank() ^ round;
    if (partner >= Size()) {
      continue;
    }
    const Message& message = messages[partner];
    for (const bool sending : {Rank() < partner, Rank() > partner}) {
      if (sending && message.outgoingBytes > 0) {
        Send(partner, message.outgoing, message.outgoingBytes);
      } else if (!sending && message.incomingBytes > 0) {
        Receive(partner, message.incoming, message.incomingBytes);
      }
    }
  }
}

} // namespace gyre
