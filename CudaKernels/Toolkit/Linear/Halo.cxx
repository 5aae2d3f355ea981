#include "Toolkit/Linear/Halo.h"

namespace gyre::GYRE_BACKEND {

Address Halo::AddressOf(Index place) const {
  return place < owned_ ? Address{Ranks().Rank(), place} : ghosts_[place - owned_];
}

Index Halo::PlaceOf(const Address& address) {
  if (!address.Exists() || address.id == kNone) {
    return kNone;
  }
  if (address.rank == Ranks().Rank()) {
    return address.id;
  }
  for (auto i = static_cast<Index>(placeOfGhost_.size()); owned_ + i < Size(); ++i) {
    placeOfGhost_.emplace(ghosts_[i].Key(), owned_ + i);
  }
  const auto [entry, isNew] = placeOfGhost_.try_emplace(address.Key(), Size());
  if (isNew) {
    ghosts_.push_back(address);
  }
  return entry->second;
}

Buffer<Index> Halo::PlacesOf(Span<const Address> addresses) {
  std::vector<Index> places;
  places.reserve(addresses.Size());
  for (const Address& address : Download(addresses)) {
    places.push_back(PlaceOf(address));
  }
  return Upload(places);
}

void Halo::Connect() {
  if (isShared_) {
    gatherPlan_ = GatherPlan(Upload(ghosts_).Read());
  }
  placeOfGhost_ = {};
}

std::vector<Index> StartsOfRanks(Index mine, const char* what) {
  std::vector<Index> starts{0};
  for (const Index count : Ranks().AllGather(mine)) {
    starts.push_back(CheckedIndex(static_cast<double>(starts.back()) + count, what));
  }
  return starts;
}

} // namespace gyre::GYRE_BACKEND
