#pragma once

#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

/// Degenerate cells, such as a slice through mesh points makes. They must neither disconnect the mesh nor
/// have unknowns.
namespace gyre::GYRE_BACKEND {

/// Clusters of points that are joined by edges of zero length. Each cluster is one node.
struct PointClusters {
  /// Both are empty where there is no such edge.
  Buffer<Index> rootOfPoint;
  Lists<Index> members;
};

/// If a cluster has a point on a seam, that point is its root.
PointClusters ClusterPoints(const LiveMesh& live, Span<const Index> groupOfPoint);

/// 1 for each degenerate cell with at most two real faces, through which flux only passes. Empty without any.
Buffer<std::uint8_t> MarkPassThroughCells(const LiveMesh& live, const CellMeasuresView& measures);

} // namespace gyre::GYRE_BACKEND
