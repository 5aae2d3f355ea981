#pragma once

#include "Mesh/Cells/Geometry.h"

/// Where a mesh is one cell thick, a cell's corners pair up, each pair with the same cells around it.
/// meanAt(point) gives a mean position of those cells. The test is about topology, so it holds on curved
/// shells and axisymmetric wedges (whose axis leaves two corners single) too.
namespace gyre::GYRE_BACKEND {

struct Partners {
  int count;
  Index last;
};

/// The other corners that have the same cells around them as this point.
template <class MeanAt>
GYRE_FN Partners FindPartners(const MeshView& mesh, const Cell& cell, Index p, const MeanAt& meanAt) {
  const Vec3 position = mesh.Position(p);
  const Vec3 mean = meanAt(p);
  const double rounding = 1e-15 * MaxAbs(position);
  Partners partners{0, kNone};
  for (int j = 0; j < cell.CornerCount(); ++j) {
    const double edge = MaxAbs(mesh.Position(cell[j]) - position);
    if (edge > 0 && MaxAbs(meanAt(cell[j]) - mean) <= 1e-6 * edge + rounding) {
      partners = {partners.count + 1, cell[j]};
    }
  }
  return partners;
}

/// Whether an earlier corner lies at the same place, as in a hexahedron that is collapsed onto an axis.
GYRE_FN bool RepeatsCorner(const MeshView& mesh, const Cell& cell, int k) {
  for (int j = 0; j < k; ++j) {
    if (MaxAbs(mesh.Position(cell[j]) - mesh.Position(cell[k])) == 0) {
      return true;
    }
  }
  return false;
}

/// The unit direction in which the mesh is one cell thick here; otherwise zero.
template <class MeanAt>
GYRE_COLD_FN Vec3 FindThinDirection(const MeshView& mesh, const Cell& cell, const MeanAt& meanAt) {
  const int corners = cell.CornerCount();
  // A cell of a layer is a prism, of which an edge may have collapsed.
  if (cell.Dimension() == 3
          ? cell.shape == Shape::Tetrahedron || (cell.large != nullptr && FaceCount(cell) > corners / 2 + 3)
          : cell.shape != Shape::Quad) {
    return {};
  }
  Vec3 direction{};
  int singles = 0;
  int paired = 0;
  for (int k = 0; k < corners && singles <= 2; ++k) {
    const Partners partners = FindPartners(mesh, cell, cell[k], meanAt);
    singles += partners.count == 0 && !RepeatsCorner(mesh, cell, k) ? 1 : 0;
    paired += partners.count > 0 ? 1 : 0;
    if (partners.count == 1) {
      const Vec3 toPartner = mesh.Position(partners.last) - mesh.Position(cell[k]);
      const double along = Dot(toPartner, direction);
      // A polyhedron with many points in a corner of the mesh has pairs too, but they point every way.
      if (2 * along * along < SquaredNorm(toPartner) * SquaredNorm(direction)) {
        return {};
      }
      direction += toPartner * (along < 0 ? -1.0 : 1.0);
    }
  }
  if (singles > 2 || paired < 4) {
    return {};
  }
  return Normalized(direction - NormalProjector(mesh, cell) * direction);
}

} // namespace gyre::GYRE_BACKEND
