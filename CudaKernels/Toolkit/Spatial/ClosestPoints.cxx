#include "Toolkit/Spatial/ClosestPoints.h"

#include "Core/Exec/Launch/HostThreads.h"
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
ClosestPoint SearchBvh(const std::vector<BvhNode>& nodes, const std::vector<Triangle>& triangles,
                       const Vec3& point) {
  const auto distanceTo = [&](const BvhNode& node) { return SquaredDistanceToBox(node.box, point); };
  Index leaf = 0;
  while (nodes[leaf].count == 0) {
    const Index second = nodes[leaf + 1].skip;
    leaf = distanceTo(nodes[second]) < distanceTo(nodes[leaf + 1]) ? second : leaf + 1;
  }
  ClosestPoint best;
  TryTriangle(triangles[nodes[leaf].first], point, best);
  FindInBvh(
      AsSpan(nodes), 0, [&](const BvhNode& node) { return distanceTo(node) < best.squaredDistance; },
      [&](Index item) {
        TryTriangle(triangles[item], point, best);
        return false;
      });
  return best;
}

} // namespace

std::vector<ClosestPoint> FindClosestPoints(std::vector<Triangle> triangles,
                                            const std::vector<Vec3>& points) {
  std::vector<ClosestPoint> closest(points.size());
  if (triangles.empty()) {
    return closest;
  }
  const std::vector<BvhNode> nodes = BuildBvhOfTriangles(triangles);
  RunChunks(points.size(), 256, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      closest[i] = IsFinite(points[i]) ? SearchBvh(nodes, triangles, points[i]) : ClosestPoint();
    }
  });
  return closest;
}

} // namespace gyre::on_cpu
