#pragma once

#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// Get them through DeviceMesh::Derived().
struct CellFrames {
  explicit CellFrames(const MeshView& mesh);

  Buffer<CellFrame> frames;
};

/// Which kinds of cell this rank has. Get it through DeviceMesh::Derived().
struct CellKinds : NeedsNoLinks {
  explicit CellKinds(const MeshView& mesh);

  bool onlyTetrahedra = false;
  /// Images and rectilinear grids.
  bool onlyBoxes = false;
};

GYRE_FN bool IsBoxCell(const MeshView& mesh, Index c) {
  return c >= mesh.storedCellCount && mesh.PlaceOfCell(c).grid->isBox;
}

/// Whether a rank's cells can be left unvisited, since all are boxes.
bool HasOnlyBoxes(const MeshView& mesh);

} // namespace gyre::GYRE_BACKEND
