#pragma once

#include "Toolkit/Spatial/WindingNumber.h"

#include <functional>
#include <vector>

/// Host code: shapes are few beside cells, and every rank builds the same trees.
namespace gyre::on_cpu {

template <class T>
Span<const T> AsSpan(const std::vector<T>& values) {
  return {values.data(), values.size()};
}

/// A tree with a leaf for each box, whose item is the box's index. Boxes may be infinite.
std::vector<BvhNode> BuildBvhOfBoxes(const std::vector<Box>& boxes);

/// Calls visit(i, j) once for each two boxes that overlap, with i above j.
void ForEachOverlap(const std::vector<Box>& boxes, const std::function<void(Index, Index)>& visit);

/// Reorders the triangles, so that each leaf's are neighbours.
std::vector<BvhNode> BuildBvhOfTriangles(std::vector<Triangle>& triangles);

} // namespace gyre::on_cpu
