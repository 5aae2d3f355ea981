#pragma once

#include "Toolkit/Surface/SurfaceShare.h"

#include <optional>

/// Vertex clustering on a grid (Rossignac and Borrel 1993), so that a sum over a window has a few dozen terms
/// however many points it holds. Unlike theirs, a cluster is connected: sheets in one cell stay apart.
namespace gyre::GYRE_BACKEND {

/// A part of a surface. The centroid and the normal are means by area.
struct SurfacePatch {
  double area;
  Vec3 centroid;
  Vec3 normal;
};

/// What the clusters of all radii are made from.
struct ClusterBasis {
  ClusterBasis(const TriangleMeshView& mesh, const SurfaceShare& share);

  /// For each point, its barycentric cell: a third of each triangle around it. Zero unless this rank owns it.
  Buffer<SurfacePatch> patches;
  /// The label of each point's component.
  Buffer<std::uint64_t> components;
  /// The low corner of the whole surface's bounds.
  Vec3 low;
  /// The bounds of each rank's own points. Empty unless the surface is spread.
  std::vector<Box> boundsOfRanks;
};

/// A cluster may have parts on several ranks.
struct Clusters {
  /// The radius of the windows that these clusters serve.
  double radius = 0;
  /// Each point's part, and each part's points.
  Buffer<Index> ofPoints;
  Lists<Index> members;
  /// The whole clusters that this rank's windows may reach.
  Buffer<SurfacePatch> patches;
  /// For each part, the patches of its component that a window about any member may reach, its own included.
  Lists<Index> nearby;
  SpreadSets wholes;
  /// Reads a value of the first part of each patch's cluster.
  std::optional<GatherPlan> firstParts;

  /// For each patch, the sum of the values of its cluster's parts.
  template <class T>
  Buffer<T> SumOfParts(Buffer<T> ofParts) const {
    if (!firstParts) {
      return ofParts;
    }
    const Span<T> sums = ofParts.Write();
    wholes.Complete(sums, Plus());
    return firstParts->Fetch<T>(
        "share sums of clusters", GYRE_LAMBDA(Index part) { return sums[part]; });
  }
};

/// Only clusters that have a point marked as wanted get their `nearby`.
Clusters ClusterPoints(const TriangleMeshView& mesh, const SurfaceShare& share, const ClusterBasis& basis,
                       double radius, Span<const std::uint8_t> isWanted);

} // namespace gyre::GYRE_BACKEND
