#pragma once

#include "Mesh/Locate/MeshLocator.h"

#include <optional>

namespace gyre::GYRE_BACKEND {

/// One evenly spaced grid without holes or walls.
struct Lattice {
  Vec3 origin;
  /// From an offset to the number of cells along each axis.
  Mat3 toCells;
  /// Zero in 3D.
  Vec3 normal;
  double cellLength;
  /// In cells: how far outside a point still counts as inside.
  double slack;
  Index cells[3];
};

/// Nothing if this rank's mesh is anything else.
std::optional<Lattice> FindLattice(const Locator& locator);

/// A walker that has no need to walk, since it computes the cell of any point. It says nothing of where a
/// segment leaves.
template <int Dimension>
struct LatticeWalker : Lattice {
  struct Cursor {
    CellLocation where;
  };

  GYRE_FN static Cursor Open(CellLocation where) { return {where}; }

  GYRE_FN bool Walk(Cursor& cursor, const Vec3& /*from*/, const Vec3& to, Exit& /*exit*/) const {
    bool isInside = true;
    GYRE_UNROLL
    for (int axis = 0; axis < Dimension; ++axis) {
      const double along = Dot(toCells[axis], to - origin);
      isInside = isInside && along >= -slack && along <= cells[axis] + slack;
    }
    if (isInside) {
      const Place place = PlaceOf(to);
      cursor.where.cell = place.at[0] + cells[0] * (place.at[1] + cells[1] * place.at[2]);
    }
    return isInside;
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& /*cursor*/, const Vec3& point, const Visit& visit) const {
    const Place place = PlaceOf(point);
    const Index row = cells[0] + 1;
    const Index layer = row * (cells[1] + 1);
    const Index first = place.at[0] + place.at[1] * row + place.at[2] * layer;
    GYRE_UNROLL
    for (int k = 0; k < 1 << Dimension; ++k) {
      visit(first + (k & 1) + (k >> 1 & 1) * row + (k >> 2) * layer, CubeWeight(place.share, k));
    }
  }

  GYRE_FN Vec3 AlongMesh(const Cursor& /*cursor*/, const Vec3& vector) const {
    return Dimension == 3 ? vector : vector - normal * Dot(vector, normal);
  }

  GYRE_FN double CellLength(const Cursor& /*cursor*/) const { return cellLength; }

private:
  struct Place {
    Index at[3];
    Vec3 share;
  };

  GYRE_FN Place PlaceOf(const Vec3& point) const {
    Place place{};
    GYRE_UNROLL
    for (int axis = 0; axis < Dimension; ++axis) {
      const double along = Dot(toCells[axis], point - origin);
      place.at[axis] = Max(0, Min(static_cast<Index>(along), cells[axis] - 1));
      place.share[axis] = along - place.at[axis];
    }
    return place;
  }
};

} // namespace gyre::GYRE_BACKEND
