#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Ranks/GatherPlan.h"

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

/// Sends itemOf(route.id) to the rank of each route, as above.
template <class T, class ItemOf>
Buffer<T> SendAlong(const char* label, Span<const Address> routes, const ItemOf& itemOf) {
  const Buffer<Index> ranks = Tabulate<Index>(
      label, Ranks().Size() == 1 ? 0 : routes.Count(), GYRE_LAMBDA(Index i) { return routes[i].rank; });
  return SendToRanks(Tabulate<T>(
                         label, routes.Count(), GYRE_LAMBDA(Index i) { return itemOf(routes[i].id); }),
                     ranks.Read());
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
