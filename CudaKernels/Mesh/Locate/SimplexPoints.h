#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// The points at which interpolation must be linear in the cells' pieces, since shape functions would jump at
/// a face: that of a polyhedron, or one so warped that its fan of triangles lies well off its bilinear
/// surface.
struct SimplexPoints {
  /// 1 for each. Empty where this rank has none, or no rank has a cell with shape functions.
  Buffer<std::uint8_t> marks;
};

/// Get them through DeviceMesh::DerivedOnAllRanks().
SimplexPoints FindSimplexPoints(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
