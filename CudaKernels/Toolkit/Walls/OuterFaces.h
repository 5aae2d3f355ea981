#pragma once

#include "Mesh/Fields/RowSubset.h"
#include "Toolkit/Walls/Quadrature.h"

namespace gyre::GYRE_BACKEND {

/// A face on the boundary of the mesh, or on a patch inside it.
struct OuterFace {
  Vec3 centroid;
  /// Out of the fluid. In a meridional mesh it is that of the face's edge alone.
  Vec3 area;
  Index cell;
  Index face;
  /// kNone where the face has none.
  Index contact;
  Index patch;
};

struct OuterFacesView {
  Span<const OuterFace> all;
  ListsView<QuadraturePoint> points;
};

/// The faces that something can act on or flow through: not the front and back of a 2D case, the sides of a
/// wedge or an axis. They are ordered by patch, and then as the patch's cells are.
struct OuterFaces {
  Buffer<OuterFace> all;
  /// The `item` of a point is its face.
  Lists<QuadraturePoint> points;
  /// The rows that values on the faces depend on, and their gradients.
  RowSubset nearCells;
  RowSubset nearPoints;
  /// The corners of the faces' cells that lie off those faces.
  Buffer<Index> innerPoints;
  /// The polyhedra around those points, and around seams.
  Buffer<Index> nearPolyhedra;
  /// Whether the mesh is 2D or one cell thick.
  bool isOfSheet = false;

  OuterFacesView Read() const { return {all.Read(), points.Read()}; }
  const RowSubset& Near(Location location) const {
    return location == Location::Cells ? nearCells : nearPoints;
  }
};

/// They stay with the mesh. Collective.
const OuterFaces& OuterFacesOf(DeviceMesh& mesh);

/// Calls visit(p) for the corners of a cell that are not on this face: for 32 of them at most, evenly spread.
template <class Visit>
GYRE_FN void ForEachInnerCorner(const Cell& cell, const Face& face, const Visit& visit) {
  const int count = cell.CornerCount();
  for (int k = 0; k < count; k += 1 + (count - face.size - 1) / 32) {
    bool isOnFace = false;
    for (int i = 0; i < face.size; ++i) {
      isOnFace = isOnFace || face[i] == cell[k];
    }
    if (!isOnFace) {
      visit(cell[k]);
    }
  }
}

} // namespace gyre::GYRE_BACKEND
