#pragma once

#include "Math/Mat.h"
#include "Mesh/DeviceField.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

struct NoSlipWallsView {
  /// At a point on such a wall, the projection onto the normals of the walls that meet there.
  ListsView<Mat3> projectors;
  /// 1 for a cell with such a point. Empty when there is none.
  Span<const std::uint8_t> isBeside;

  GYRE_FN bool Touch(Index c) const { return !isBeside.Empty() && isBeside[c] != 0; }
};

/// The faces that a boundary block covers and on which the velocity is zero. Interpolation makes the velocity
/// towards one fall with the distance, so that a line would reach it; in a real flow it falls with the
/// square.
struct NoSlipWalls {
  Lists<Mat3> projectors;
  Buffer<std::uint8_t> isBeside;

  NoSlipWallsView Read() const { return {projectors.Read(), isBeside.Read()}; }
};

/// Collective.
NoSlipWalls FindNoSlipWalls(const DeviceMesh& mesh, FieldView<3> atPoints);

/// Where a cell field's boundary values run along their faces, as on a lid or a symmetry plane, makes those
/// at the points do so too. Collective.
void SealSlipWalls(const DeviceMesh& mesh, const DeviceField& inCells, Span<Vec3> atPoints);

} // namespace gyre::GYRE_BACKEND
