#pragma once

#include "Mesh/MeshView.h"

/// Quick tests that rule out most cells in a search for exposed faces.
namespace gyre::GYRE_BACKEND {

/// Marks the listed points that lie on an exposed face, without finding any neighbour: an inner face's key
/// reaches each of its points twice, and cancels.
Buffer<std::uint8_t> MarkExposedPoints(const MeshView& mesh);

GYRE_FN bool IsInsideGrid(const MeshView& mesh, Index c) {
  const GridPlace place = mesh.PlaceOfCell(c);
  bool inside = true;
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    inside = inside &&
             (axis >= mesh.dimension || (place.at[axis] > 0 && place.at[axis] + 1 < place.grid->cells[axis]));
  }
  return inside;
}

} // namespace gyre::GYRE_BACKEND
