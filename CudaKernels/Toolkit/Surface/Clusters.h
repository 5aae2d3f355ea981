#pragma once

#include "Toolkit/Surface/TriangleMesh.h"

/// Vertex clustering on a grid (Rossignac and Borrel 1993), so that a sum over a window has a few dozen terms
/// however many points it holds. Unlike theirs, a cluster is connected: sheets in one cell stay apart.
namespace gyre::GYRE_BACKEND {

/// A part of a surface. The centroid and the normal are means by area.
struct SurfacePatch {
  double area;
  Vec3 centroid;
  Vec3 normal;
};

/// For each point, its barycentric cell: a third of each triangle around it.
Buffer<SurfacePatch> PatchesOfPoints(const TriangleMeshView& mesh);

struct Clusters {
  /// The radius of the windows that these clusters serve.
  double radius = 0;
  Buffer<SurfacePatch> patches;
  Buffer<Index> ofPoints;
  Lists<Index> members;
  /// For each cluster, those of its component that a window about any member may reach, itself included.
  Lists<Index> nearby;
};

/// Only clusters that have a point marked as wanted get their `nearby`.
Clusters ClusterPoints(const TriangleMeshView& mesh, Span<const SurfacePatch> ofPoints,
                       Span<const Index> components, double radius, Span<const std::uint8_t> isWanted);

} // namespace gyre::GYRE_BACKEND
