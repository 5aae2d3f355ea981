#include "Core/Exec/Ranks/SpreadSets.h"

namespace gyre::GYRE_BACKEND {
namespace {

std::size_t PlaceOf(const std::vector<Joint>& sorted, Index part) {
  const auto isBefore = [part](const Joint& joint) { return joint.part < part; };
  return std::partition_point(sorted.begin(), sorted.end(), isBefore) - sorted.begin();
}

Joint JointAt(std::uint64_t address, Index part) {
  return {address, Address::OfKey(address).rank, part};
}

/// Lowers the label of each joint's part to the least of those that meet there.
void SpreadLeast(const std::vector<Joint>& joints, std::vector<std::uint64_t>& labels) {
  std::vector<std::uint64_t> offers(joints.size());
  std::transform(joints.begin(), joints.end(), offers.begin(),
                 [&](const Joint& joint) { return labels[joint.part]; });
  offers = CombineAtJoints(joints, std::move(offers), Minimum());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    labels[joints[i].part] = std::min(labels[joints[i].part], offers[i]);
  }
}

} // namespace

// Hooking and pointer jumping (Shiloach and Vishkin 1982): a part takes the least label among its neighbours,
// and then shares it with its parent. A chain of n parts thus takes about log n rounds.
SpreadSets::SpreadSets(const std::vector<Joint>& joints) : isSpread_(Ranks().Size() > 1 || !joints.empty()) {
  std::map<Index, Index> places;
  for (const Joint& joint : joints) {
    places[joint.part] = 0;
  }
  std::vector<std::uint64_t> labels;
  std::vector<Joint> selves;
  for (auto& [part, place] : places) {
    place = static_cast<Index>(labels.size());
    selves.push_back(JointAt(labels.emplace_back(Address{Ranks().Rank(), part}.Key()), place));
  }
  std::vector<Joint> neighbours = joints;
  for (Joint& joint : neighbours) {
    joint.part = places[joint.part];
  }
  for (bool hasChanged = true; Ranks().Any(hasChanged);) {
    const std::vector<std::uint64_t> parents = labels;
    std::vector<Joint> family = selves;
    for (const Joint& self : selves) {
      family.push_back(JointAt(parents[self.part], self.part));
    }
    SpreadLeast(neighbours, labels);
    SpreadLeast(family, labels);
    hasChanged = labels != parents;
  }
  for (const auto& [part, place] : places) {
    roots_.push_back(JointAt(labels[place], part));
  }
}

Address SpreadSets::RootOf(Index part) const {
  const std::size_t place = PlaceOf(roots_, part);
  const bool hasJoints = place < roots_.size() && roots_[place].part == part;
  return hasJoints ? Address::OfKey(roots_[place].key) : Address{Ranks().Rank(), part};
}

Buffer<std::uint64_t> SpreadSets::Labels(Index partCount) const {
  const Index rank = Ranks().Rank();
  Buffer<std::uint64_t> result = Tabulate<std::uint64_t>(
      "label parts", partCount, GYRE_LAMBDA(Index part) {
        return Address{rank, part}.Key();
      });
  const Span<std::uint64_t> labels = result.Write();
  const Buffer<Joint> rootBuffer = Upload(roots_);
  const Span<const Joint> roots = rootBuffer.Read();
  ForEach(
      "label spread parts", roots.Count(), GYRE_LAMBDA(Index i) { labels[roots[i].part] = roots[i].key; });
  return result;
}

} // namespace gyre::GYRE_BACKEND
