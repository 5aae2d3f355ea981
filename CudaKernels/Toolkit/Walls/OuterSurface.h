#pragma once

#include "Toolkit/Walls/OuterFaces.h"

namespace gyre::GYRE_BACKEND {

struct SurfaceFace {
  Vec3 centroid;
  Vec3 area;
  Index patch;
  Index size;
};

struct OuterSurfaceView {
  Span<const SurfaceFace> faces;
  ListsView<Index> nodesOfFace;
  ListsView<Index> facesOfNode;
  Span<const Vec3> positions;
};

/// The outer faces of all ranks, in rank order, as one surface on the first rank. It is welded across seams,
/// and split along creases, so the two sides of a baffle or of a sharp edge share no node.
struct OuterSurface {
  Buffer<SurfaceFace> faces;
  Lists<Index> nodesOfFace;
  Lists<Index> facesOfNode;
  Buffer<Vec3> positions;
  /// On the host: each face's smooth region within its patch, and each region's patch.
  std::vector<Index> regionOfFace;
  std::vector<Index> patchOfRegion;
  /// Reads a value of the surface's faces for each of this rank's own.
  GatherPlan toOwners;

  OuterSurfaceView Read() const {
    return {faces.Read(), nodesOfFace.Read(), facesOfNode.Read(), positions.Read()};
  }
};

/// It stays with the mesh. Collective.
const OuterSurface& OuterSurfaceOf(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
