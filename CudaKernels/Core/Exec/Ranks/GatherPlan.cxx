#include "Core/Exec/Ranks/GatherPlan.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Index> IdsOf(Span<const Address> addresses) {
  return Tabulate<Index>(
      "list local ids", addresses.Count(), GYRE_LAMBDA(Index i) { return addresses[i].id; });
}

} // namespace

GatherPlan::GatherPlan(Span<const Address> addresses) : isDistributed_(Ranks().Size() > 1) {
  if (!isDistributed_) {
    servedIds_ = IdsOf(addresses);
    return;
  }
  const std::vector<Address> wanted = Download(addresses);
  std::vector<std::vector<Index>> requests(Ranks().Size());
  for (const Address& address : wanted) {
    requests[address.rank].push_back(address.id);
  }
  const std::vector<std::vector<Index>> served = Ranks().Exchange(requests);
  std::vector<Index> nextPlace(requests.size() + 1);
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    nextPlace[rank + 1] = nextPlace[rank] + static_cast<Index>(requests[rank].size());
    if (!served[rank].empty() || !requests[rank].empty()) {
      neighbours_.push_back({rank, served[rank].size(), requests[rank].size()});
    }
  }
  places_.reserve(wanted.size());
  for (const Address& address : wanted) {
    places_.push_back(nextPlace[address.rank]++);
  }
  servedIds_ = UploadJoined(served);
}

void GatherPlan::Route(const void* served, void* fetched, std::size_t valueBytes) const {
  const ProfiledStep step("exchange between ranks");
  const Bytes values =
      Download(Span<const char>(static_cast<const char*>(served), servedIds_.Size() * valueBytes));
  Bytes answers(places_.size() * valueBytes);
  std::vector<Message> messages;
  const char* outgoing = values.data();
  char* incoming = answers.data();
  for (const Neighbour& neighbour : neighbours_) {
    const Message message{neighbour.rank, outgoing, neighbour.served * valueBytes, incoming,
                          neighbour.fetched * valueBytes};
    if (neighbour.rank == Ranks().Rank()) {
      std::copy_n(outgoing, message.outgoingBytes, incoming);
    } else {
      messages.push_back(message);
    }
    outgoing += message.outgoingBytes;
    incoming += message.incomingBytes;
  }
  Ranks().SwapWithNeighbours(messages);
  UploadRows(fetched, places_.size(), valueBytes, [&](std::size_t first, std::size_t rows, void* out) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(static_cast<char*>(out) + row * valueBytes, &answers[places_[first + row] * valueBytes],
                  valueBytes);
    }
  });
}

} // namespace gyre::GYRE_BACKEND
