#include "Toolkit/Spatial/HostBvh.h"

#include "Core/Exec/Launch/HostLoops.h"
#include "Core/Math/Morton.h"

#include <algorithm>
#include <numeric>

namespace gyre::on_cpu {
namespace {

struct KeyedItem {
  std::uint64_t key;
  Index item;
};
using Keyed = HostVector<KeyedItem>;

Vec3 MiddleOf(const Box& box) {
  Vec3 middle = (box.low + box.high) * 0.5;
  for (double& x : middle.items) {
    x = std::isfinite(x) ? x : 0;
  }
  return middle;
}

/// A counting sort by the keys' top bits, of which there are about enough to leave a few items in each
/// bucket. Threads then sort the buckets.
Keyed SortKeys(const HostVector<std::uint64_t>& keys, int bits) {
  const int bucketBits = std::min(BitsFor(keys.size()), 18);
  const auto bucketOf = [&](std::size_t i) { return keys[i] >> (bits - bucketBits); };
  std::vector<Index> starts((std::size_t{1} << bucketBits) + 2);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    PollAtStep(i);
    ++starts[bucketOf(i) + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Keyed keyed(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    PollAtStep(i);
    keyed[starts[bucketOf(i) + 1]++] = {keys[i], static_cast<Index>(i)};
  }
  ForEachOnHost(starts.size() - 2, [&](std::size_t bucket) {
    std::size_t comparisons = 0;
    std::sort(keyed.begin() + starts[bucket], keyed.begin() + starts[bucket + 1],
              [&comparisons](const KeyedItem& a, const KeyedItem& b) {
                PollAtStep(++comparisons);
                return a.key != b.key ? a.key < b.key : a.item < b.item;
              });
  });
  return keyed;
}

template <class BoxOf>
Keyed SortInMortonOrder(std::size_t count, const BoxOf& boxOf) {
  constexpr int kBitsPerAxis = 21;
  HostVector<Vec3> middles(count);
  ForEachOnHost(count, [&](std::size_t i) { middles[i] = MiddleOf(boxOf(i)); });
  Box bounds;
  for (const Vec3& middle : middles) {
    bounds += {middle, middle};
  }
  const MortonCurve curve(bounds, kBitsPerAxis);
  HostVector<std::uint64_t> keys(count);
  ForEachOnHost(count, [&](std::size_t i) { keys[i] = curve.KeyOf(middles[i]); });
  return SortKeys(keys, curve.Bits());
}

/// Splits a range where the highest bit in which its keys differ turns on, or in the middle if all are equal.
Index SplitOf(const Keyed& keyed, Index first, Index last) {
  const std::uint64_t differing = keyed[first].key ^ keyed[last - 1].key;
  if (differing == 0) {
    return first + (last - first) / 2;
  }
  const std::uint64_t bit = std::uint64_t{1} << HighestSetBit(differing);
  const auto isLow = [bit](const KeyedItem& entry) { return (entry.key & bit) == 0; };
  return static_cast<Index>(std::partition_point(keyed.begin() + first, keyed.begin() + last, isLow) -
                            keyed.begin());
}

/// Each node's range of the sorted items, in preorder.
HostVector<Tuple<Index, 2>> ListRanges(const Keyed& keyed, Index leafSize) {
  HostVector<Tuple<Index, 2>> ranges;
  ranges.reserve(keyed.size());
  std::vector<Tuple<Index, 2>> pending(keyed.empty() ? 0 : 1, {0, static_cast<Index>(keyed.size())});
  while (!pending.empty()) {
    PollAtStep(ranges.size());
    Tuple<Index, 2>& range = pending.back();
    ranges.push_back(range);
    if (range[1] - range[0] <= leafSize) {
      pending.pop_back();
    } else {
      const Index split = SplitOf(keyed, range[0], range[1]);
      pending.push_back({std::exchange(range[0], split), split});
    }
  }
  return ranges;
}

/// The leaves' items, and those that boxAt() takes, are positions in the sorted order. `maxItem` is an index
/// into the given order.
template <class BoxAt>
HostVector<BvhNode> BuildRadixTree(const Keyed& keyed, Index leafSize, const BoxAt& boxAt) {
  const HostVector<Tuple<Index, 2>> ranges = ListRanges(keyed, leafSize);
  HostVector<BvhNode> nodes(ranges.size());
  ForEachOnHost(nodes.size(), [&](std::size_t n) {
    const Index size = ranges[n][1] - ranges[n][0];
    BvhNode node{Box(), static_cast<Index>(n + 1), ranges[n][0], size <= leafSize ? size : 0, kNone};
    for (Index i = node.first; i < node.first + node.count; ++i) {
      node.box += boxAt(i);
      node.maxItem = std::max(node.maxItem, keyed[i].item);
    }
    nodes[n] = node;
  });
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    PollAtStep(node - nodes.rbegin());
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

HostVector<BvhNode> BuildBvhOfBoxes(const std::vector<Box>& boxes) {
  const Keyed keyed = SortInMortonOrder(boxes.size(), [&](std::size_t i) { return boxes[i]; });
  HostVector<BvhNode> nodes = BuildRadixTree(keyed, 1, [&](Index i) { return boxes[keyed[i].item]; });
  for (BvhNode& node : nodes) {
    node.first = keyed[node.first].item;
  }
  return nodes;
}

void ForEachOverlap(const std::vector<Box>& boxes, const std::function<void(Index, Index)>& visit) {
  const HostVector<BvhNode> tree = BuildBvhOfBoxes(boxes);
  for (Index j = 0; j < static_cast<Index>(boxes.size()); ++j) {
    PollAtStep(j);
    const auto enters = [&](const BvhNode& node) { return node.maxItem > j && node.box.Overlaps(boxes[j]); };
    FindInBvh(AsSpan(tree), 0, enters, [&](Index i) {
      visit(i, j);
      return false;
    });
  }
}

TriangleBvh BuildBvhOfTriangles(Span<const Triangle> triangles) {
  constexpr Index kLeafSize = 4;
  const Keyed keyed =
      SortInMortonOrder(triangles.Size(), [&](std::size_t t) { return BoxAround(triangles[t]); });
  TriangleBvh bvh{HostVector<Triangle>(triangles.Size()), {}};
  ForEachOnHost(keyed.size(), [&](std::size_t t) { bvh.triangles[t] = triangles[keyed[t].item]; });
  bvh.nodes = BuildRadixTree(keyed, kLeafSize, [&](Index t) { return BoxAround(bvh.triangles[t]); });
  ForEachOnHost(bvh.nodes.size(), [&](std::size_t n) {
    BvhNode& node = bvh.nodes[n];
    const BvhNode& lastLeaf = bvh.nodes[node.skip - 1];
    node.slabs = SlabsAround(
        node, AsSpan(bvh.triangles).Slice(node.first, lastLeaf.first + lastLeaf.count - node.first));
  });
  return bvh;
}

} // namespace gyre::on_cpu
