#include "Toolkit/Spatial/HostBvh.h"

#include "Core/Exec/Launch/LongTasks.h"
#include "Core/Math/Morton.h"

#include <algorithm>

namespace gyre::on_cpu {
namespace {

using Keyed = std::vector<std::pair<std::uint64_t, Index>>;

Keyed SortInMortonOrder(const std::vector<Box>& boxes) {
  constexpr int kBitsPerAxis = 21;
  std::vector<Vec3> middles;
  middles.reserve(boxes.size());
  Box bounds;
  for (const Box& box : boxes) {
    StopIfAbandoned(middles.size());
    Vec3& middle = middles.emplace_back((box.low + box.high) * 0.5);
    for (double& x : middle.items) {
      x = std::isfinite(x) ? x : 0;
    }
    bounds += Box::Around(middle);
  }
  const MortonCurve curve(bounds, kBitsPerAxis);
  Keyed keyed(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    StopIfAbandoned(i);
    keyed[i] = {curve.KeyOf(middles[i]), static_cast<Index>(i)};
  }
  std::size_t comparisons = 0;
  std::sort(keyed.begin(), keyed.end(), [&comparisons](const auto& a, const auto& b) {
    StopIfAbandoned(comparisons++);
    return a < b;
  });
  return keyed;
}

/// Splits a range where the highest bit in which its keys differ turns on, or in the middle if all are equal.
Index SplitOf(const Keyed& keyed, Index first, Index last) {
  const std::uint64_t differing = keyed[first].first ^ keyed[last - 1].first;
  if (differing == 0) {
    return first + (last - first) / 2;
  }
  const std::uint64_t bit = std::uint64_t{1} << HighestSetBit(differing);
  const auto isLow = [bit](const Keyed::value_type& entry) { return (entry.first & bit) == 0; };
  return static_cast<Index>(std::partition_point(keyed.begin() + first, keyed.begin() + last, isLow) -
                            keyed.begin());
}

/// The leaves' items are positions in the sorted order, while `maxItem` is an index into `boxes`.
std::vector<BvhNode> BuildRadixTree(const std::vector<Box>& boxes, const Keyed& keyed, Index leafSize) {
  std::vector<BvhNode> nodes;
  nodes.reserve(keyed.size());
  std::vector<std::pair<Index, Index>> pending(keyed.empty() ? 0 : 1, {0, static_cast<Index>(keyed.size())});
  while (!pending.empty()) {
    StopIfAbandoned(nodes.size());
    const auto [first, last] = pending.back();
    pending.pop_back();
    const bool isLeaf = last - first <= leafSize;
    nodes.push_back({Box(), static_cast<Index>(nodes.size() + 1), first, isLeaf ? last - first : 0, kNone});
    if (!isLeaf) {
      const Index split = SplitOf(keyed, first, last);
      pending.insert(pending.end(), {{split, last}, {first, split}});
    }
  }
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    for (Index i = node->first; i < node->first + node->count; ++i) {
      node->box += boxes[keyed[i].second];
      node->maxItem = std::max(node->maxItem, keyed[i].second);
    }
    for (int side = 0; side < 2 && node->count == 0; ++side) {
      const BvhNode& child = nodes[node->skip];
      node->box += child.box;
      node->maxItem = std::max(node->maxItem, child.maxItem);
      node->skip = child.skip;
    }
  }
  return nodes;
}

RaySlab SlabAlong(const Vec3& direction, const BvhNode& node, Span<const Triangle> triangles) {
  // Covers the rounding to float.
  constexpr double kMargin = 1e-6;
  RaySlab slab{static_cast<float>(-direction[2]), static_cast<float>(direction[1])};
  double low = kInfinity;
  double high = -kInfinity;
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle.items) {
      const double height = slab.y * (corner[1] - node.box.low[1]) + slab.z * (corner[2] - node.box.low[2]);
      low = std::min(low, height);
      high = std::max(high, height);
    }
  }
  slab.low = static_cast<float>(low / node.SlabUnit() - kMargin);
  slab.high = static_cast<float>(high / node.SlabUnit() + kMargin);
  return slab;
}

/// Returns slabs if the node's middle triangle is a sliver that spans much of the box. They run along the two
/// long edges whose directions differ most from the sliver's, one to each side.
Tuple<RaySlab, 2> SlabsAround(const BvhNode& node, Span<const Triangle> triangles) {
  constexpr double kMinLength = 0.25;
  constexpr double kMaxWidth = 0.125;
  const double unit = node.SlabUnit();
  const auto edgeOf = [unit](const Triangle& triangle, int k) {
    const Vec3 edge = triangle[(k + 1) % 3] - triangle[k];
    return Vec3{0, edge[1], edge[2]} / unit;
  };
  const Triangle& middle = triangles[triangles.Count() / 2];
  Vec3 along{};
  for (int k = 0; k < 3; ++k) {
    along = SquaredNorm(edgeOf(middle, k)) > SquaredNorm(along) ? edgeOf(middle, k) : along;
  }
  const double length = Norm(along);
  if (!(length > kMinLength && std::fabs(NormalOf(middle)[0]) / unit / unit < kMaxWidth * length * length)) {
    return {};
  }
  Vec3 rightmost = along;
  Vec3 leftmost = along;
  for (const Triangle& triangle : triangles) {
    for (int k = 0; k < 3; ++k) {
      Vec3 edge = edgeOf(triangle, k);
      edge *= std::copysign(1.0, Dot(edge, along));
      if (Dot(edge, along) > 0.5 * length * length) {
        rightmost = Cross(rightmost, edge)[0] < 0 ? edge : rightmost;
        leftmost = Cross(leftmost, edge)[0] > 0 ? edge : leftmost;
      }
    }
  }
  return {
      {SlabAlong(Normalized(rightmost), node, triangles), SlabAlong(Normalized(leftmost), node, triangles)}};
}

} // namespace

std::vector<BvhNode> BuildBvhOfBoxes(const std::vector<Box>& boxes) {
  const Keyed keyed = SortInMortonOrder(boxes);
  std::vector<BvhNode> nodes = BuildRadixTree(boxes, keyed, 1);
  for (BvhNode& node : nodes) {
    node.first = keyed[node.first].second;
  }
  return nodes;
}

void ForEachOverlap(const std::vector<Box>& boxes, const std::function<void(Index, Index)>& visit) {
  const std::vector<BvhNode> tree = BuildBvhOfBoxes(boxes);
  for (Index j = 0; j < static_cast<Index>(boxes.size()); ++j) {
    StopIfAbandoned(j);
    const auto enters = [&](const BvhNode& node) { return node.maxItem > j && node.box.Overlaps(boxes[j]); };
    FindInBvh(AsSpan(tree), 0, enters, [&](Index i) {
      visit(i, j);
      return false;
    });
  }
}

std::vector<BvhNode> BuildBvhOfTriangles(std::vector<Triangle>& triangles) {
  constexpr Index kLeafSize = 4;
  std::vector<Box> boxes;
  boxes.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    StopIfAbandoned(boxes.size());
    boxes.push_back(BoxAround(triangle));
  }
  const Keyed keyed = SortInMortonOrder(boxes);
  std::vector<Triangle> sorted;
  sorted.reserve(triangles.size());
  for (const auto& entry : keyed) {
    StopIfAbandoned(sorted.size());
    sorted.push_back(triangles[entry.second]);
  }
  triangles = std::move(sorted);
  std::vector<BvhNode> nodes = BuildRadixTree(boxes, keyed, kLeafSize);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    StopIfAbandoned(i);
    BvhNode& node = nodes[i];
    const BvhNode& lastLeaf = nodes[node.skip - 1];
    node.slabs =
        SlabsAround(node, AsSpan(triangles).Slice(node.first, lastLeaf.first + lastLeaf.count - node.first));
  }
  return nodes;
}

} // namespace gyre::on_cpu
