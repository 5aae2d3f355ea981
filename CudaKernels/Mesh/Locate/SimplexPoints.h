#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// The points at which interpolation must be linear in the cells' simplices, since shape functions would be
/// discontinuous across a face. That is so at a quad of a polyhedron, and at a quad so warped that its fan of
/// triangles lies well off its bilinear surface.
struct SimplexPoints {
  /// 1 at each such point. Empty where this rank has none, or no rank has a cell with shape functions.
  Buffer<std::uint8_t> marks;
};

/// Get the result through DeviceMesh::DerivedOnAllRanks().
SimplexPoints FindSimplexPoints(DeviceMesh& mesh);

/// Whether this rank's cells are all boxes of grids, and so are found and walked by their indices.
/// Collective.
bool IndexesDirectly(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
