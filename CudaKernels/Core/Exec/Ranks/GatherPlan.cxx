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

GatherPlan::Route::Route(const GatherPlan& plan, const void* served, void* answers, std::size_t valueBytes)
    : served_(static_cast<const char*>(served)), answers_(static_cast<char*>(answers)),
      ownBytes_(plan.ownRows_ * valueBytes), outgoingBytes_(plan.servedIds_.Size() * valueBytes - ownBytes_),
      incomingBytes_(plan.places_.Size() * valueBytes - ownBytes_), sent_(kOnGpu ? outgoingBytes_ : 0),
      received_(kOnGpu ? incomingBytes_ : 0) {
  const char* outgoing = kOnGpu ? sent_.data() : served_;
  char* incoming = kOnGpu ? received_.data() : answers_;
  for (const Neighbour& neighbour : plan.neighbours_) {
    messages_.push_back(
        {neighbour.rank, outgoing, neighbour.served * valueBytes, incoming, neighbour.fetched * valueBytes});
    outgoing += messages_.back().outgoingBytes;
    incoming += messages_.back().incomingBytes;
  }
}

void GatherPlan::Route::Travel() {
  const ProfiledStep step("exchange between ranks");
  Load();
  Ranks().SwapWithNeighbours(messages_);
  Unload();
}

void GatherPlan::Route::Load() {
  DownloadBytes(sent_.data(), served_, sent_.size());
}

void GatherPlan::Route::Unload() {
  UploadRows(answers_, received_.size(), 1, [&](std::size_t first, std::size_t bytes, void* out) {
    std::memcpy(out, &received_[first], bytes);
  });
  CopyBytes(answers_ + incomingBytes_, served_ + outgoingBytes_, ownBytes_);
}

} // namespace gyre::GYRE_BACKEND
