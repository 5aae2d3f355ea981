#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

struct SheetView {
  /// The unit normal at each point, of either sign; zero where the mesh has no plane.
  Span<const Vec3> normals;
  /// For a mesh that is one cell thick, each point's partner on the other side, or the point itself.
  /// Otherwise empty.
  Span<const Index> partners;

  GYRE_FN Index PartnerOf(Index p) const { return partners.Empty() ? p : partners[p]; }
};

/// A mesh that holds a 2D flow: a surface, or solids in one layer.
struct Sheet {
  /// Whether the mesh is a surface or one layer, on all ranks alike. If not, the buffers are empty.
  bool exists = false;
  Buffer<Vec3> normals;
  Buffer<Index> partners;

  SheetView Read() const { return {normals.Read(), partners.Read()}; }
};

/// It is kept with the mesh. Collective.
const Sheet& SheetOf(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
