#include "Toolkit/Linear/Halo.h"

#include "Core/Math/Hash.h"

namespace gyre::GYRE_BACKEND {

Index& Halo::SlotOf(const Address& ghost) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = Scramble(ghost.Key()) & mask;
  while (slots_[at] != kNone && ghosts_[slots_[at]].Key() != ghost.Key()) {
    at = (at + 1) & mask;
  }
  return slots_[at];
}

Index Halo::LocalIndexOf(const Address& address) {
  if (!address.Exists() || address.id == kNone) {
    return kNone;
  }
  if (address.rank == rank_) {
    return address.id;
  }
  if (slots_.size() <= 2 * ghosts_.size()) {
    slots_.assign(std::size_t{4} << BitsFor(Size() - owned_ + 1), kNone);
    for (Index i = 0; owned_ + i < Size(); ++i) {
      SlotOf(ghosts_[i]) = i;
    }
  }
  Index& slot = SlotOf(address);
  if (slot == kNone) {
    ghosts_.push_back(address);
    slot = Size() - owned_ - 1;
  }
  return owned_ + slot;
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
  slots_ = std::vector<Index>();
}

} // namespace gyre::GYRE_BACKEND
