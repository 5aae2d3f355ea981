#include "Toolkit/Spatial/ClosestPoints.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Mesh/Locate/RankQueries.h"
#include "Toolkit/Spatial/HostBvh.h"

#include <algorithm>

namespace gyre::on_cpu {
namespace {

double SquaredDistanceToBox(const Box& box, const Vec3& point) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap = std::max({box.low[axis] - point[axis], point[axis] - box.high[axis], 0.0});
    sum += gap * gap;
  }
  return sum;
}

void TryTriangle(const Triangle& triangle, const Vec3& point, ClosestPoint& best) {
  const Vec3 place = ClosestPlaceOn(triangle, point);
  if (const double squared = SquaredNorm(place - point); squared < best.squaredDistance) {
    best = {place, squared};
  }
}

/// Branch and bound. The traversal's order is fixed, so a greedy descent gives it a first bound.
ClosestPoint SearchBvh(const TriangleBvh& bvh, const Vec3& point) {
  const HostVector<BvhNode>& nodes = bvh.nodes;
  const auto distanceTo = [&](const BvhNode& node) { return SquaredDistanceToBox(node.box, point); };
  Index leaf = 0;
  while (nodes[leaf].count == 0) {
    const Index second = nodes[leaf + 1].skip;
    leaf = distanceTo(nodes[second]) < distanceTo(nodes[leaf + 1]) ? second : leaf + 1;
  }
  ClosestPoint best;
  TryTriangle(bvh.triangles[nodes[leaf].first], point, best);
  FindInBvh(
      AsSpan(nodes), 0, [&](const BvhNode& node) { return distanceTo(node) < best.squaredDistance; },
      [&](Index item) {
        TryTriangle(bvh.triangles[item], point, best);
        return false;
      });
  return best;
}

} // namespace

std::vector<ClosestPoint> FindClosestPoints(const std::vector<Triangle>& triangles,
                                            const std::vector<Vec3>& points) {
  std::vector<ClosestPoint> closest(points.size());
  if (triangles.empty()) {
    return closest;
  }
  const TriangleBvh bvh = BuildBvhOfTriangles(AsSpan(triangles));
  RunChunks(points.size(), 256, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      closest[i] = IsFinite(points[i]) ? SearchBvh(bvh, points[i]) : ClosestPoint();
    }
  });
  return closest;
}

std::vector<ClosestPoint> FindClosestOnAllRanks(const std::vector<Triangle>& triangles,
                                                const std::vector<Vec3>& points) {
  if (Ranks().Size() == 1) {
    return FindClosestPoints(triangles, points);
  }
  Box bounds;
  Vec3 landmark{kInfinity, 0, 0};
  for (const Triangle& triangle : triangles) {
    bounds += BoxAround(triangle);
    landmark = IsFinite(triangle[0]) ? triangle[0] : landmark;
  }
  // The closest place is no farther than any rank's landmark.
  const std::vector<Vec3> landmarks = Ranks().AllGather(landmark);
  const auto reachOf = [&landmarks](const Vec3& point) {
    double squared = kInfinity;
    for (const Vec3& each : landmarks) {
      squared = Min(squared, SquaredNorm(each - point));
    }
    return Box::Around(point, 1.001 * std::sqrt(squared));
  };
  std::vector<ClosestPoint> closest(points.size());
  QueryRanksOnHost<ClosestPoint>(
      points, reachOf, Ranks().AllGather(bounds),
      [&](const std::vector<std::vector<Vec3>>& asked) {
        return FindClosestPoints(triangles, Joined(asked));
      },
      [&](std::size_t i, int /*rank*/, const ClosestPoint& found) {
        closest[i] = found.squaredDistance < closest[i].squaredDistance ? found : closest[i];
      });
  return closest;
}

} // namespace gyre::on_cpu
