#pragma once

#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {

/// Centroids and sizes of the Role::Mesh cells. Those of images and rectilinear grids are never stored.
struct CellMeasuresView {
  Span<const CellMeasure> stored;

  GYRE_FN CellMeasure Of(const MeshView& mesh, Index c) const {
    return c < stored.Count() ? stored[c] : OfImplicitCell(mesh, c);
  }

private:
  GYRE_COLD_FN static CellMeasure OfImplicitCell(const MeshView& mesh, Index c) {
    const GridPlace place = mesh.PlaceOfCell(c);
    const GridBlock& grid = *place.grid;
    if (!grid.isBox) {
      return MeasureGeneralCell(mesh, mesh.CellAt(c));
    }
    Vec3 offset{};
    double size = 1;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double low = mesh.AxisCoordinate(grid, axis, place.at[axis]);
      const double width =
          axis < grid.dimension ? mesh.AxisCoordinate(grid, axis, place.at[axis] + 1) - low : 0;
      offset += MeshView::AxisDirection(grid, axis) * (low + width / 2);
      size *= axis < grid.dimension ? std::fabs(width) : 1;
    }
    return {Vec3{grid.origin[0], grid.origin[1], grid.origin[2]} + offset, size};
  }
};

/// Get it through DeviceMesh::Derived().
struct CellMeasures : NeedsNoLinks {
  explicit CellMeasures(const MeshView& mesh);
  CellMeasuresView Read() const { return {stored.Read()}; }

  Buffer<CellMeasure> stored;
};

} // namespace gyre::GYRE_BACKEND
