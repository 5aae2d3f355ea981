#pragma once

#include "Core/Math/Triangle.h"
#include "Toolkit/Spatial/BvhNode.h"

namespace gyre::GYRE_BACKEND {

/// The edge function of a watertight ray-triangle test: on which side the x axis passes the edge from a to b.
/// The sign is exact and reverses with the edge, so no ray slips between two triangles. Ties are broken by a
/// symbolic perturbation of the axis.
struct EdgeFunction {
  double area;
  int side;

  GYRE_FN EdgeFunction(const Vec3& a, const Vec3& b) {
    const double left = std::fma(a[1], b[2], 0.0);
    const double right = std::fma(a[2], b[1], 0.0);
    area = (left - right) + (std::fma(a[1], b[2], -left) - std::fma(a[2], b[1], -right));
    const double tieBroken = area != 0 ? area : (a[2] != b[2] ? a[2] - b[2] : b[1] - a[1]);
    side = (tieBroken > 0 ? 1 : 0) - (tieBroken < 0 ? 1 : 0);
  }
};

/// 1 where a ray from the point along x leaves through the triangle, -1 where it enters, and 0 for a miss.
GYRE_FN int CrossingOf(const Triangle& triangle, const Vec3& point) {
  const Vec3 a = triangle[0] - point;
  const Vec3 b = triangle[1] - point;
  const Vec3 c = triangle[2] - point;
  const EdgeFunction bc(b, c);
  const EdgeFunction ca(c, a);
  const EdgeFunction ab(a, b);
  if (bc.side != ca.side || bc.side != ab.side) {
    return 0;
  }
  return (bc.area * a[0] + ca.area * b[0] + ab.area * c[0]) * bc.side > 0 ? bc.side : 0;
}

/// The winding number of a closed surface about the point, by casting a ray along x.
GYRE_FN int WindingNumber(Span<const BvhNode> nodes, Index root, Span<const Triangle> triangles,
                          const Vec3& point) {
  const Box ray{point, {kInfinity, point[1], point[2]}};
  int winding = 0;
  FindInBvh(
      nodes, root, [&](const BvhNode& node) { return node.MayMeet(ray); },
      [&](Index t) {
        winding += CrossingOf(triangles[t], point);
        return false;
      });
  return winding;
}

} // namespace gyre::GYRE_BACKEND
