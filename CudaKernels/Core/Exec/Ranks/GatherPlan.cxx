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
  std::vector<std::vector<Index>> served = Ranks().Exchange(requests);
  const int here = Ranks().Rank();
  std::vector<Index> nextPlace(requests.size());
  Index total = 0;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    if (rank != here && (!served[rank].empty() || !requests[rank].empty())) {
      nextPlace[rank] = total;
      total += static_cast<Index>(requests[rank].size());
      neighbours_.push_back({rank, served[rank].size(), requests[rank].size()});
    }
  }
  nextPlace[here] = total;
  ownRows_ = requests[here].size();
  std::rotate(served.begin() + here, served.begin() + here + 1, served.end());
  servedIds_ = UploadJoined(served);
  std::vector<Index> places;
  places.reserve(wanted.size());
  for (const Address& address : wanted) {
    places.push_back(nextPlace[address.rank]++);
  }
  places_ = Upload(places);
}

void GatherPlan::Route(const void* served, void* answers, std::size_t valueBytes) const {
  const ProfiledStep step("exchange between ranks");
  const std::size_t outgoingBytes = (servedIds_.Size() - ownRows_) * valueBytes;
  const std::size_t incomingBytes = (places_.Size() - ownRows_) * valueBytes;
  // The CPU's buffers are the messages.
  const Bytes sent = Download(Span<const char>(static_cast<const char*>(served), kOnGpu ? outgoingBytes : 0));
  Bytes received(kOnGpu ? incomingBytes : 0);
  const char* outgoing = kOnGpu ? sent.data() : static_cast<const char*>(served);
  char* incoming = kOnGpu ? received.data() : static_cast<char*>(answers);
  std::vector<Message> messages;
  for (const Neighbour& neighbour : neighbours_) {
    messages.push_back(
        {neighbour.rank, outgoing, neighbour.served * valueBytes, incoming, neighbour.fetched * valueBytes});
    outgoing += messages.back().outgoingBytes;
    incoming += messages.back().incomingBytes;
  }
  Ranks().SwapWithNeighbours(messages);
  UploadRows(answers, received.size(), 1, [&](std::size_t first, std::size_t bytes, void* out) {
    std::memcpy(out, &received[first], bytes);
  });
  CopyBytes(static_cast<char*>(answers) + incomingBytes, static_cast<const char*>(served) + outgoingBytes,
            ownRows_ * valueBytes);
}

} // namespace gyre::GYRE_BACKEND
