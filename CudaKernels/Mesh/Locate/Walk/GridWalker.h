#pragma once

#include "Mesh/Cells/Multilinear.h"
#include "Mesh/Locate/Walk/Walk.h"

namespace gyre::GYRE_BACKEND {

/// Walks through 2D or 3D images and rectilinear grids by their indices alone, as a 3D digital differential
/// analyser (DDA) does.
struct GridWalker {
  MeshView mesh;
  FaceNeighbours faceNeighbours;

  struct Cursor {
    CellLocation where;
    const GridBlock* grid;
    Index at[3];
    /// Along each axis: where the cell starts, and one over its width, which is zero beyond the dimension.
    Vec3 start;
    Vec3 scale;
  };

  GYRE_FN Cursor Open(CellLocation where) const {
    const GridPlace place = mesh.PlaceOfCell(where.cell);
    Cursor cursor{where, place.grid, {place.at[0], place.at[1], place.at[2]}, {}, {}};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      Measure(cursor, axis);
    }
    return cursor;
  }

  GYRE_FN bool Walk(Cursor& cursor, const Vec3& from, Vec3& to, Exit& exit) const {
    const GridBlock& grid = *cursor.grid;
    const Vec3 end = AlongAxes(grid, to);
    const double rounding = 1e-15 * Max(MaxAbs(to), MaxAbs(end));
    // No axis is walked both ways, so the grid's size bounds the loop.
    for (Index left = grid.cells[0] + grid.cells[1] + grid.cells[2];; --left) {
      double first = kInfinity;
      int leaving = kNone;
      bool forward = false;
      GYRE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const double share = (end[axis] - cursor.start[axis]) * cursor.scale[axis];
        if (std::fabs(share - 0.5) > 0.5 + 1e-13 + rounding * std::fabs(cursor.scale[axis])) {
          const double before =
              Min(1.0, Max(0.0, (AlongAxes(grid, from)[axis] - cursor.start[axis]) * cursor.scale[axis]));
          const double crossing = ((share > 1 ? 1 : 0) - before) / (share - before);
          if (crossing < first) {
            first = crossing;
            leaving = axis;
            forward = share > 1;
          }
        }
      }
      if (leaving == kNone || left < 0) {
        return true;
      }
      bool stopped = false;
      GYRE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (axis == leaving && !Advance(cursor, axis, forward)) {
          const double sign = (cursor.scale[axis] > 0) == forward ? 1 : -1;
          exit = {from + (to - from) * first, MeshView::AxisDirection(grid, axis) * sign,
                  FaceAt(axis, forward)};
          stopped = true;
        }
      }
      if (stopped) {
        return false;
      }
    }
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const Vec3& point, const Visit& visit) const {
    const GridBlock& grid = *cursor.grid;
    Vec3 share = AlongAxes(grid, point) - cursor.start;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      share[axis] *= cursor.scale[axis];
    }
    ForEachWeightIn(grid, cursor.at, share, visit);
  }

  /// Calls visit(point, weight) for a place that lies at these shares of a cell's widths.
  template <class Real, class Visit>
  GYRE_FN void ForEachWeightIn(const GridBlock& grid, const Index (&at)[3], const Vec<3, Real>& share,
                               const Visit& visit) const {
    const Index row = grid.points[0];
    const Index layer = mesh.dimension == 3 ? row * grid.points[1] : 0;
    const Index first = grid.firstPoint + at[0] + at[1] * row + at[2] * layer;
    GYRE_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (k < 4 || layer != 0) {
        visit(first + (k & 1) + (k >> 1 & 1) * row + (k >> 2) * layer, CubeWeight(share, k));
      }
    }
  }

  GYRE_FN Vec3 AlongMesh(const Cursor& cursor, const Vec3& vector) const {
    if (mesh.dimension == 3) {
      return vector;
    }
    const Vec3 normal = MeshView::AxisDirection(*cursor.grid, 2);
    return vector - normal * Dot(vector, normal);
  }

  GYRE_FN double CellLength(const Cursor& cursor) const {
    Vec3 extent{};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < mesh.dimension) {
        const double width =
            mesh.AxisCoordinate(*cursor.grid, axis, cursor.at[axis] + 1) - cursor.start[axis];
        extent += Abs(MeshView::AxisDirection(*cursor.grid, axis) * width);
      }
    }
    return Norm(extent);
  }

  /// The cell that a walk may enter from cell c, whose index along the axis is `at`, or kNone.
  GYRE_FN Index NextAlong(const GridBlock& grid, Index c, Index at, int axis, bool forward) const {
    if (at == (forward ? grid.cells[axis] - 1 : 0)) {
      return kNone;
    }
    const Index stride = (axis > 0 ? grid.cells[0] : 1) * (axis > 1 ? grid.cells[1] : 1);
    const Index next = c + (forward ? stride : -stride);
    return mesh.IsMesh(next) && faceNeighbours.BoundaryAt(c, FaceAt(axis, forward)) == nullptr ? next : kNone;
  }

  /// Looks for a point in one grid. toleranceAt(cell length) gives the tolerance.
  template <class ToleranceAt>
  GYRE_FN Found FindIn(const GridBlock& grid, const Vec3& point, const ToleranceAt& toleranceAt) const {
    const Vec3 along = AlongAxes(grid, point);
    // A point on a face belongs to two cells, of which one may be blank.
    Index low[3] = {};
    Index high[3] = {};
    for (int axis = 0; axis < mesh.dimension; ++axis) {
      const Span<const double> ticks = mesh.axes.Slice(grid.axisStart[axis], grid.cells[axis] + 1);
      const double sign = ticks[1] > ticks[0] ? 1 : -1;
      Index at = 0;
      for (Index end = grid.cells[axis]; end - at > 1;) {
        const Index middle = at + (end - at) / 2;
        (ticks[middle] * sign <= along[axis] * sign ? at : end) = middle;
      }
      const double share = (along[axis] - ticks[at]) / (ticks[at + 1] - ticks[at]);
      if (std::fabs(share - 0.5) > 1) {
        return {};
      }
      low[axis] = share < 1e-3 ? Max(at - 1, 0) : at;
      high[axis] = share > 1 - 1e-3 ? Min(at + 1, grid.cells[axis] - 1) : at;
    }
    Found best;
    for (Index k = low[2]; k <= high[2]; ++k) {
      for (Index j = low[1]; j <= high[1]; ++j) {
        for (Index i = low[0]; i <= high[0]; ++i) {
          const Index c = grid.firstCell + i + grid.cells[0] * (j + grid.cells[1] * k);
          const Found found = mesh.IsMesh(c) ? FindInCell(Open({c, 0}), point, toleranceAt) : Found{};
          best = found.Beats(best) ? found : best;
        }
      }
    }
    return best;
  }

private:
  GYRE_FN static Vec3 AlongAxes(const GridBlock& grid, const Vec3& point) {
    const Vec3 offset = point - Vec3{grid.origin[0], grid.origin[1], grid.origin[2]};
    return {Dot(MeshView::AxisDirection(grid, 0), offset), Dot(MeshView::AxisDirection(grid, 1), offset),
            Dot(MeshView::AxisDirection(grid, 2), offset)};
  }

  GYRE_FN void Measure(Cursor& cursor, int axis) const {
    cursor.start[axis] = mesh.AxisCoordinate(*cursor.grid, axis, cursor.at[axis]);
    cursor.scale[axis] =
        axis < mesh.dimension
            ? 1 / (mesh.AxisCoordinate(*cursor.grid, axis, cursor.at[axis] + 1) - cursor.start[axis])
            : 0;
  }

  /// The inverse of the order in FindGridNeighbour().
  GYRE_FN int FaceAt(int axis, bool forward) const {
    if (mesh.dimension == 3) {
      return 2 * axis + (forward ? 1 : 0);
    }
    return forward ? axis + 1 : 3 - 3 * axis;
  }

  GYRE_FN bool Advance(Cursor& cursor, int axis, bool forward) const {
    const Index next = NextAlong(*cursor.grid, cursor.where.cell, cursor.at[axis], axis, forward);
    if (next == kNone) {
      return false;
    }
    cursor.where.cell = next;
    cursor.at[axis] += forward ? 1 : -1;
    Measure(cursor, axis);
    return true;
  }

  template <class ToleranceAt>
  GYRE_FN Found FindInCell(const Cursor& cursor, const Vec3& point, const ToleranceAt& toleranceAt) const {
    const Vec3 offset = AlongAxes(*cursor.grid, point) - cursor.start;
    const Vec3 foot =
        mesh.dimension == 3 ? point : point - MeshView::AxisDirection(*cursor.grid, 2) * offset[2];
    Vec3 inside = foot;
    for (int axis = 0; axis < mesh.dimension; ++axis) {
      const double share = offset[axis] * cursor.scale[axis];
      inside += MeshView::AxisDirection(*cursor.grid, axis) *
                ((Min(1.0, Max(0.0, share)) - share) / cursor.scale[axis]);
    }
    const double length = CellLength(cursor);
    return toleranceAt(length).Accept(point, foot, inside, cursor.where, length);
  }
};

} // namespace gyre::GYRE_BACKEND
