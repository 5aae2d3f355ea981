#pragma once

#include "Core/Exec/Ranks/GatherPlan.h"

#include <map>

namespace gyre::GYRE_BACKEND {

/// Says that a part of a set has something, such as a point on a seam, that parts on other ranks may have
/// too.
struct Joint {
  std::uint64_t key;
  /// The rank at which all joints with this key meet. A neighbour keeps the messages among neighbours.
  Index home;
  Index part;
};

/// For each value, the combination of all that any rank gives with the same key and home, in the order of the
/// ranks. Collective.
template <class T, class Combine>
std::vector<T> CombineAtJoints(const std::vector<Joint>& joints, std::vector<T> values,
                               const Combine& combine) {
  struct Entry {
    std::uint64_t key;
    T value;
  };
  const auto add = [&combine](auto& table, const auto& key, const T& value) {
    if (const auto [entry, isNew] = table.emplace(key, value); !isNew) {
      entry->second = combine(entry->second, value);
    }
  };
  std::map<std::pair<Index, std::uint64_t>, T> own;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    add(own, std::pair(joints[i].home, joints[i].key), values[i]);
  }
  std::vector<std::vector<Entry>> entries(Ranks().Size());
  for (const auto& [place, value] : own) {
    entries[place.first].push_back({place.second, value});
  }
  entries = Ranks().Exchange(std::move(entries));
  std::map<std::uint64_t, T> totals;
  for (const std::vector<Entry>& ofRank : entries) {
    for (const Entry& entry : ofRank) {
      add(totals, entry.key, entry.value);
    }
  }
  std::vector<std::vector<T>> answers(entries.size());
  for (std::size_t rank = 0; rank < entries.size(); ++rank) {
    for (const Entry& entry : entries[rank]) {
      answers[rank].push_back(totals.at(entry.key));
    }
  }
  auto next = own.begin();
  for (const std::vector<T>& ofHome : Ranks().Exchange(std::move(answers))) {
    for (const T& total : ofHome) {
      (next++)->second = total;
    }
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    values[i] = own.at({joints[i].home, joints[i].key});
  }
  return values;
}

/// Connected components whose parts lie on several ranks. A set's root is its first part on its first rank.
/// Only the parts that have joints take memory or messages.
class SpreadSets {
public:
  /// Each part is a whole set, and nothing is collective.
  SpreadSets() = default;
  /// Collective, as are the methods that change values.
  explicit SpreadSets(const std::vector<Joint>& joints);

  Address RootOf(Index part) const;
  /// The Address::Key() of each part's root.
  Buffer<std::uint64_t> Labels(Index partCount) const;

  /// Gives each part the combination of the values of its set's parts.
  template <class T, class Combine>
  void Complete(std::vector<T>& ofParts, const Combine& combine) const {
    std::vector<T> values;
    values.reserve(roots_.size());
    for (const Joint& root : roots_) {
      values.push_back(ofParts[root.part]);
    }
    values = isSpread_ ? CombineAtJoints(roots_, std::move(values), combine) : values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      ofParts[roots_[i].part] = values[i];
    }
  }

  template <class T, class Combine>
  void Complete(Span<T> ofParts, const Combine& combine) const {
    if (isSpread_) {
      const Buffer<Joint> roots = Upload(roots_);
      Write(roots.Read(), Upload(CombineAtJoints(roots_, Read<T>(roots.Read(), ofParts), combine)).Read(),
            ofParts);
    }
  }

  // These are public because nvcc allows no kernel in a private function.

  template <class T>
  static std::vector<T> Read(Span<const Joint> roots, Span<const T> ofParts) {
    return Download(Tabulate<T>(
        "read spread parts", roots.Count(), GYRE_LAMBDA(Index i) { return ofParts[roots[i].part]; }));
  }

  template <class T>
  static void Write(Span<const Joint> roots, Span<const T> values, Span<T> ofParts) {
    ForEach(
        "write spread parts", roots.Count(), GYRE_LAMBDA(Index i) { ofParts[roots[i].part] = values[i]; });
  }

private:
  bool isSpread_ = false;
  /// For each part that has joints, in ascending order: its root's Address::Key() and rank.
  std::vector<Joint> roots_;
};

} // namespace gyre::GYRE_BACKEND
