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
    Vec3& middle = middles.emplace_back((box.low + box.high) * 0.5);
    for (double& x : middle.items) {
      x = std::isfinite(x) ? x : 0;
    }
    bounds += Box::Around(middle);
  }
  const MortonCurve curve(bounds, kBitsPerAxis);
  Keyed keyed(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    keyed[i] = {curve.KeyOf(middles[i]), static_cast<Index>(i)};
  }
  std::size_t comparisons = 0;
  std::sort(keyed.begin(), keyed.end(), [&comparisons](const auto& a, const auto& b) {
    StopIfAbandoned(comparisons++);
    return a < b;
  });
  return keyed;
}

/// Each leaf but the last has leafSize boxes. `maxItem` is an index into `boxes`.
std::vector<BvhNode> FitNodes(const std::vector<Box>& boxes, const Keyed& keyed, Index leafSize) {
  const BvhLinks links = BvhLinks::Above(static_cast<Index>(DivideRoundingUp(keyed.size(), leafSize)));
  std::vector<BvhNode> nodes(links.nodeCount);
  const auto include = [](BvhNode& node, const Box& box, Index item) {
    node.box += box;
    node.maxItem = std::max(node.maxItem, item);
  };
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    StopIfAbandoned(i);
    include(nodes[links.firstLeaf + i / leafSize], boxes[keyed[i].second], keyed[i].second);
  }
  for (Index node = links.firstLeaf - 1; node >= 0; --node) {
    links.ForEachChild(node,
                       [&](Index child) { include(nodes[node], nodes[child].box, nodes[child].maxItem); });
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
  return FitNodes(boxes, SortInMortonOrder(boxes), 1);
}

void ForEachOverlap(const std::vector<Box>& boxes, const std::function<void(Index, Index)>& visit) {
  const std::vector<BvhNode> tree = BuildBvhOfBoxes(boxes);
  for (Index j = 0; j < static_cast<Index>(boxes.size()); ++j) {
    StopIfAbandoned(j);
    const auto enters = [&](const BvhNode& node) { return node.maxItem > j && node.box.Overlaps(boxes[j]); };
    ForEachBoxIn(AsSpan(tree), static_cast<Index>(boxes.size()), enters, [&](Index i) { visit(i, j); });
  }
}

std::vector<BvhNode> BuildBvhOfTriangles(std::vector<Triangle>& triangles) {
  std::vector<Box> boxes(triangles.size());
  std::transform(triangles.begin(), triangles.end(), boxes.begin(), BoxAround);
  const Keyed keyed = SortInMortonOrder(boxes);
  std::vector<Triangle> sorted(triangles.size());
  std::transform(keyed.begin(), keyed.end(), sorted.begin(),
                 [&](const Keyed::value_type& entry) { return triangles[entry.second]; });
  triangles = std::move(sorted);
  std::vector<BvhNode> nodes = FitNodes(boxes, keyed, TriangleBvhView::kLeafSize);
  // Level by level from the leaves up, each node has the next `width` triangles.
  std::size_t width = TriangleBvhView::kLeafSize;
  const auto leafCount = static_cast<Index>(DivideRoundingUp(triangles.size(), width));
  for (Index level = BvhLinks::Above(leafCount).firstLeaf;; level /= 4, width *= 4) {
    for (std::size_t i = 0; i * width < triangles.size(); ++i) {
      StopIfAbandoned(i);
      BvhNode& node = nodes[level + i];
      node.slabs = SlabsAround(
          node, AsSpan(triangles).Slice(i * width, std::min(width, triangles.size() - i * width)));
    }
    if (level == 0) {
      break;
    }
  }
  return nodes;
}

} // namespace gyre::on_cpu
