#pragma once

#include "Core/Exec/Ranks/SpreadSets.h"
#include "Toolkit/Walls/OuterFaces.h"

namespace gyre::GYRE_BACKEND {

struct SurfaceFace {
  Vec3 centroid;
  Vec3 area;
  /// Its rank, and its place among the outer faces there.
  Address source;
  Index patch;
  Index size;
};

struct OuterSurfaceView {
  Span<const SurfaceFace> faces;
  ListsView<Index> nodesOfFace;
  ListsView<Index> facesOfNode;
  Span<const Vec3> positions;
  /// The same on all ranks, for the nodes of their own faces.
  Span<const std::uint64_t> names;
  /// Where this rank's own faces lie among the faces.
  Index firstOwn;
  Index ownCount;

  /// The first rank that has a face at the node.
  GYRE_FN Index HomeOf(Index node) const { return faces[facesOfNode[node][0]].source.rank; }
};

/// This rank's outer faces, and as ghosts those of other ranks that share a point with them, in rank order.
/// The surface is welded across seams, and split along creases, so the two sides of a baffle or of a sharp
/// edge share no node.
struct OuterSurface {
  Buffer<SurfaceFace> faces;
  Lists<Index> nodesOfFace;
  Lists<Index> facesOfNode;
  Buffer<Vec3> positions;
  Buffer<std::uint64_t> names;
  Index firstOwn = 0;
  Index ownCount = 0;
  /// Reads a value of the ranks' outer faces for each of the faces.
  GatherPlan sources;
  /// On the host: each own face's part of a smooth region within its patch, and each part's patch.
  std::vector<Index> partOfFace;
  std::vector<Index> patchOfPart;
  SpreadSets regions;

  OuterSurfaceView Read() const {
    return {faces.Read(), nodesOfFace.Read(), facesOfNode.Read(), positions.Read(), names.Read(), firstOwn,
            ownCount};
  }
};

/// It stays with the mesh. Collective.
const OuterSurface& OuterSurfaceOf(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
