#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Primitives/Algorithms.h"

namespace gyre::GYRE_BACKEND {

/// Sends item i to rank ranks[i], and returns what arrives here, by sender and then in order. In a serial run
/// nothing leaves the device. Collective.
template <class T>
Buffer<T> SendToRanks(Buffer<T> items, Span<const Index> ranks) {
  if (Ranks().Size() == 1) {
    return items;
  }
  const std::vector<T> all = Download(items);
  const std::vector<Index> destinations = Download(ranks);
  std::vector<std::vector<T>> outgoing(Ranks().Size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    outgoing[destinations[i]].push_back(all[i]);
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

/// The first rank gets all ranks' items, in rank order, and the others none. Collective.
template <class T>
Buffer<T> GatherOnFirstRank(Buffer<T> own) {
  if (Ranks().Size() == 1) {
    return own;
  }
  std::vector<std::vector<T>> outgoing(Ranks().Size());
  outgoing[0] = Download(own);
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

} // namespace gyre::GYRE_BACKEND
