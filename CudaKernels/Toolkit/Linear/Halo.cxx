#include "Toolkit/Linear/Halo.h"

namespace gyre::GYRE_BACKEND {

Address Halo::AddressOf(Index local) const {
  return local < owned_ ? Address{Ranks().Rank(), local} : ghosts_[local - owned_];
}

Index Halo::LocalIndexOf(const Address& address) {
  if (!address.Exists() || address.id == kNone) {
    return kNone;
  }
  if (address.rank == Ranks().Rank()) {
    return address.id;
  }
  for (auto i = static_cast<Index>(localIndexOfGhost_.size()); owned_ + i < Size(); ++i) {
    localIndexOfGhost_.emplace(ghosts_[i].Key(), owned_ + i);
  }
  const auto [entry, isNew] = localIndexOfGhost_.try_emplace(address.Key(), Size());
  if (isNew) {
    ghosts_.push_back(address);
  }
  return entry->second;
}

Buffer<Index> Halo::LocalIndicesOf(Span<const Address> addresses) {
  std::vector<Index> localIndices;
  localIndices.reserve(addresses.Size());
  for (const Address& address : Download(addresses)) {
    localIndices.push_back(LocalIndexOf(address));
  }
  return Upload(localIndices);
}

void Halo::Connect() {
  if (isDistributed_) {
    gatherPlan_ = GatherPlan(Upload(ghosts_).Read());
  }
  localIndexOfGhost_ = {};
}

} // namespace gyre::GYRE_BACKEND
