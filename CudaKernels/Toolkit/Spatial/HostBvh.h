#pragma once

#include "Core/Exec/Memory/HostVector.h"
#include "Toolkit/Spatial/WindingNumber.h"

#include <functional>
#include <vector>

/// Builds a linear BVH (Lauterbach et al. 2009) as a binary radix tree of Morton keys. It runs on the host,
/// because surfaces are repaired there, by threads that launch no kernels and need a BVH at several steps.
/// Every rank builds the same trees.
namespace gyre::on_cpu {

template <class T, class Allocator>
Span<const T> AsSpan(const std::vector<T, Allocator>& values) {
  return {values.data(), values.size()};
}

/// A tree with a leaf for each box, whose item is the box's index. Boxes may be infinite.
HostVector<BvhNode> BuildBvhOfBoxes(const std::vector<Box>& boxes);

/// Calls visit(i, j) once for each pair of boxes that overlap, with i > j.
void ForEachOverlap(const std::vector<Box>& boxes, const std::function<void(Index, Index)>& visit);

struct TriangleBvh {
  /// In Morton order.
  HostVector<Triangle> triangles;
  HostVector<BvhNode> nodes;

  int WindingAround(const Vec3& point) const {
    return WindingNumber(AsSpan(nodes), 0, AsSpan(triangles), point);
  }
};

TriangleBvh BuildBvhOfTriangles(Span<const Triangle> triangles);

} // namespace gyre::on_cpu
