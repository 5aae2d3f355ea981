#pragma once

#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

/// Cells without size, as a slice through nodes has them. They must neither part the mesh nor hold unknowns.
namespace gyre::GYRE_BACKEND {

/// Points that edges of no length join. Each cluster is one node.
struct PointClusters {
  /// Both are empty where there is no such edge.
  Buffer<Index> rootOfPoint;
  Lists<Index> members;
};

/// A cluster with a point on a seam has that as its root.
PointClusters ClusterPoints(const LiveMesh& live, Span<const Index> groupOfPoint);

/// 1 for a cell without size that has at most two real faces, so that flux only passes through. Empty without
/// any.
Buffer<std::uint8_t> MarkPassThroughCells(const LiveMesh& live, const CellMeasuresView& measures);

} // namespace gyre::GYRE_BACKEND
