#pragma once

#include "Core/Exec/Ranks/GatherPlan.h"

namespace gyre::GYRE_BACKEND {

/// The layout of a distributed vector: this rank's own entries, then ghosts of other ranks' entries.
class Halo {
public:
  Halo() = default;
  /// Without `isDistributed` this rank has the whole vector, and nothing here is collective.
  explicit Halo(Index owned, bool isDistributed = Ranks().Size() > 1)
      : rank_(Ranks().Rank()), owned_(owned), isDistributed_(isDistributed) {}

  Index Owned() const { return owned_; }
  Index Size() const { return owned_ + static_cast<Index>(ghosts_.size()); }
  bool IsDistributed() const { return isDistributed_; }
  const std::vector<Address>& Ghosts() const { return ghosts_; }
  const GatherPlan& Plan() const { return gatherPlan_; }

  Address AddressOf(Index local) const {
    return local < owned_ ? Address{rank_, local} : ghosts_[local - owned_];
  }
  /// An entry of another rank becomes a ghost, if it is none yet. An empty address gives kNone.
  Index LocalIndexOf(const Address& address);
  Buffer<Index> LocalIndicesOf(Span<const Address> addresses);
  /// Plans the exchange of ghosts. Call it after adding any. Collective.
  void Connect();

  /// The halo exchange: copies the owners' values into the ghosts. Collective.
  template <class T>
  void Fill(Span<T> values) const {
    if (isDistributed_) {
      const Buffer<T> fetched = gatherPlan_.Fetch<T>(
          "read for ghosts", GYRE_LAMBDA(Index i) { return values[i]; });
      CopyBytes(values.Data() + owned_, fetched.Read().Data(), fetched.Size() * sizeof(T));
    }
  }

  /// make(i) for the own entries, and the owners' values for the ghosts. Collective.
  template <class T, class Make>
  Buffer<T> Tabulate(const char* label, const Make& make) const {
    Buffer<T> table(Size());
    const Span<T> out = table.Write();
    ForEach(
        label, owned_, GYRE_LAMBDA(Index i) { out[i] = make(i); });
    Fill(out);
    return table;
  }

  /// The sum of term(i) over the own entries of all ranks. Collective.
  template <class T, class Term>
  T Sum(const char* label, const Term& term) const {
    // Reduce() alone has too few lanes to fill a GPU's memory bus.
    constexpr Index kLanes = 1 << 20;
    T sum{};
    if (kOnGpu && owned_ > 4 * kLanes) {
      const Buffer<T> laneBuffer = FoldIntoLanes(label, owned_, kLanes, T{}, term, Plus());
      const Span<const T> lanes = laneBuffer.Read();
      sum = SumOf(label, lanes);
    } else {
      sum = Reduce(label, owned_, T{}, term, Plus());
    }
    return Total(sum);
  }

  /// The sum of one value from each rank. Collective.
  template <class T>
  T Total(const T& mine) const {
    return isDistributed_ ? Ranks().AllReduce(mine, Plus()) : mine;
  }

  template <class T>
  static T SumOf(const char* label, Span<const T> values) {
    return Reduce(
        label, values.Count(), T{}, GYRE_LAMBDA(Index i) { return values[i]; }, Plus());
  }

private:
  /// The slot that has this ghost, or else the free one in which it belongs.
  Index& SlotOf(const Address& ghost);

  Index rank_ = 0;
  Index owned_ = 0;
  bool isDistributed_ = false;
  std::vector<Address> ghosts_;
  /// The ghosts' places in a hash table with linear probing, while any are being added. Each entry of a
  /// fetched row is looked up, which a table of nodes would make several times slower.
  std::vector<Index> slots_;
  GatherPlan gatherPlan_;
};

} // namespace gyre::GYRE_BACKEND
