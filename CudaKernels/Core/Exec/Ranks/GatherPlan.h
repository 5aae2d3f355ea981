#pragma once

#include "Core/Exec/Primitives/Algorithms.h"

namespace gyre::GYRE_BACKEND {

/// A point or cell on some rank.
struct Address {
  Index rank = kNone;
  Index id = kNone;

  GYRE_HOST_FN static Address OfKey(std::uint64_t key) {
    return {static_cast<Index>(key >> 32), static_cast<Index>(key)};
  }

  GYRE_HOST_FN bool Exists() const { return rank != kNone; }
  GYRE_HOST_FN std::uint64_t Key() const {
    return static_cast<std::uint64_t>(static_cast<std::uint32_t>(rank)) << 32 |
           static_cast<std::uint32_t>(id);
  }
};

/// Reads values at a fixed list of addresses, on whichever ranks they are. Making one and fetching are
/// collective. In a serial run nothing leaves the device.
class GatherPlan {
public:
  GatherPlan() = default;
  explicit GatherPlan(Span<const Address> addresses);

  /// valueOf(id), run on the rank that owns it, for each address in order.
  template <class T, class ValueOf>
  Buffer<T> Fetch(const char* label, const ValueOf& valueOf) const {
    const Span<const Index> ids = servedIds_.Read();
    Buffer<T> served = Tabulate<T>(
        label, ids.Count(), GYRE_LAMBDA(Index i) { return valueOf(ids[i]); });
    if (servedCounts_.empty()) {
      return served;
    }
    Buffer<T> fetched(origins_.size());
    Route(served.Read().Data(), fetched.Write().Data(), sizeof(T));
    return fetched;
  }

private:
  void Route(const void* served, void* fetched, std::size_t valueBytes) const;

  /// What the ranks ask of this one, rank after rank.
  Buffer<Index> servedIds_;
  std::vector<std::size_t> servedCounts_;
  /// For each address: the rank that answers, and the place in its answer.
  std::vector<Address> origins_;
};

} // namespace gyre::GYRE_BACKEND
