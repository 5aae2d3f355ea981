#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

struct SheetView {
  /// At each point, of unit length and either sign; zero where the mesh has no plane.
  Span<const Vec3> normals;
  /// For a mesh one cell thick: the point on its other side, or the same one. Otherwise empty.
  Span<const Index> partners;

  GYRE_FN Index PartnerOf(Index p) const { return partners.Empty() ? p : partners[p]; }
};

/// A mesh that holds a 2D flow: a surface, or solids in one layer.
struct Sheet {
  /// The same on all ranks. Without it the buffers are empty.
  bool exists = false;
  Buffer<Vec3> normals;
  Buffer<Index> partners;

  SheetView Read() const { return {normals.Read(), partners.Read()}; }
};

/// Collective.
Sheet FindSheet(const DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
