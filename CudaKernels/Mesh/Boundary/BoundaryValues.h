#pragma once

#include "Mesh/Cells/Geometry.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// The centroid of a boundary cell and, in place of its area, a unit normal of either sign.
GYRE_FN FaceGeometry GeometryOfBoundaryCell(const MeshView& mesh, const Cell& cell, const Vec3& inside) {
  const Vec3 centroid =
      cell.Dimension() == 0 ? mesh.Position(cell[0]) : MeasureGeneralCell(mesh, cell).centroid;
  if (cell.Dimension() == 2) {
    return {centroid, CellAxis(mesh, cell)};
  }
  const Vec3 along = cell.Dimension() == 1 ? CellAxis(mesh, cell) : Vec3{};
  return {centroid, Normalized(centroid - inside - along * Dot(centroid - inside, along))};
}

/// Turns the boundary cells' rows of a cell field from what their patches' conditions say they hold into
/// values on the faces, and clears `carried` where there is none. `slots` says where each cell's row is.
/// Collective.
void EvaluateBoundaryConditions(const DeviceMesh& mesh, Span<const BoundaryCondition> conditions,
                                RowMap slots, int width, Span<double> values, Span<std::uint8_t> carried);

/// Gives the points of no-slip walls in rotating frames the walls' velocity. OpenFOAM's reader leaves them at
/// rest. Collective.
void MoveWallPoints(const DeviceMesh& mesh, Span<const BoundaryCondition> conditions, Span<Vec3> values);

} // namespace gyre::GYRE_BACKEND
