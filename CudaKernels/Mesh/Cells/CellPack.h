#pragma once

#include "Core/Math/Lanes.h"
#include "Mesh/MeshView.h"

namespace gyre::on_cpu {

/// Listed cells in a row, one a lane: all tetrahedra or all hexahedra.
template <int Corners>
struct CellPack {
  const Index* ids;

  Index PointOf(int lane, int corner) const { return ids[lane * Corners + corner]; }

  template <class Test>
  bool HasAny(const Test& test) const {
    return std::any_of(ids, ids + std::ptrdiff_t{Lanes::kCount} * Corners, test);
  }

  /// The N doubles that start at rowOf(point), for this corner of each cell.
  template <int N, class RowOf>
  Vec<N, Lanes> Read(int corner, const RowOf& rowOf) const {
    Vec<N, Lanes> columns;
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      const auto at = [&](int lane) { return rowOf(PointOf(lane, corner))[i]; };
      columns[i] = Lanes::Values{at(0), at(1), at(2), at(3)};
    }
    return columns;
  }

  Vec<3, Lanes> PositionOf(const MeshView& mesh, int corner) const {
    return Read<3>(corner, [&](Index p) { return mesh.points[p].items; });
  }
};

/// Returns visit(pack) where the cells from `first` on make a pack of Role::Mesh cells, and otherwise false.
template <class Visit>
bool VisitPack(const MeshView& mesh, Index first, const Visit& visit) {
  if (mesh.listedCellCount - first < Lanes::kCount) {
    return false;
  }
  const Shape shape = mesh.ListedShapeOf(first);
  const Span<const Index> ids = mesh.ListedPointsOf(first);
  for (int lane = 0; lane < Lanes::kCount && !(mesh.offsets.Empty() && mesh.roles.Empty()); ++lane) {
    const Index c = first + lane;
    if (!mesh.IsMesh(c) || mesh.ListedShapeOf(c) != shape || mesh.ListedPointsOf(c).Size() != ids.Size()) {
      return false;
    }
  }
  if (shape == Shape::Tetrahedron && ids.Size() == 4) {
    return visit(CellPack<4>{ids.Data()});
  }
  return shape == Shape::Hexahedron && ids.Size() == 8 && visit(CellPack<8>{ids.Data()});
}

} // namespace gyre::on_cpu
