#pragma once

#include "Toolkit/Laplacian/Assembly/Tetrahedron.h"

/// One corner's row of a cell's stiffness matrix and lumped mass matrix. Each function calls add(q,
/// conductance) for other corners q, and add(p, volume) for the corner's own control volume.
///
/// As in the lowest-order virtual element method (Beirao da Veiga and others 2013), a cell's energy is a
/// consistency term plus a stabilisation. The first is its size times its Green-Gauss gradient squared. The
/// second is Gyre's own: for each edge, the square of the difference that this gradient leaves unexplained,
/// times the edge's dual area over its length. The result is linear finite elements on simplices, the
/// seven-point stencil on boxes, and exact for linear fields on any polyhedron.
namespace gyre::GYRE_BACKEND {

template <class Add>
GYRE_FN void AddTetrahedron(const MeshView& mesh, const Index* ids, int corner, const Add& add) {
  const Mat3 edges = EdgesFrom(mesh, ids, corner);
  const Mat3 areas = Cofactors(edges);
  const Vec3 opposite = areas[0] + areas[1] + areas[2];
  const double determinant = std::fabs(Dot(edges[0], areas[0]));
  if (!IsWellShaped(edges) && IsFlat(mesh, determinant, Abs(areas[0]) + Abs(areas[1]) + Abs(areas[2]),
                                     mesh.points[ids[corner]], MaxAbs(edges))) {
    return;
  }
  const double factor = 1 / (6 * determinant);
  add(ids[corner], determinant * (1.0 / 24));
  GYRE_UNROLL
  for (int k = 0; k < 3; ++k) {
    add(ids[corner ^ (k + 1)], Dot(opposite, areas[k]) * factor);
  }
}

/// A cell of an image or rectilinear grid.
template <class Add>
GYRE_FN void AddBoxCell(const MeshView& mesh, const GridPlace& place, Index p, const Add& add) {
  const GridBlock& grid = *place.grid;
  const GridPlace corner = mesh.PlaceOfPoint(p);
  Vec3 widths{1, 1, 1};
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimension) {
      widths[axis] = mesh.AxisCoordinate(grid, axis, place.at[axis] + 1) -
                     mesh.AxisCoordinate(grid, axis, place.at[axis]);
    }
  }
  const double volume = std::fabs(widths[0] * widths[1] * widths[2]) / (1 << grid.dimension);
  add(p, volume);
  Index stride = 1;
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis < grid.dimension && volume > 0) {
      add(corner.at[axis] == place.at[axis] ? p + stride : p - stride,
          2 * volume / (widths[axis] * widths[axis]));
    }
    stride *= grid.points[axis];
  }
}

/// A triangle or a segment, of which `ids` are the corners.
template <class Add>
GYRE_FN void AddFlatSimplex(const MeshView& mesh, const Index* ids, int corner, const Add& add) {
  const Vec3 origin = mesh.points[ids[corner]];
  if (mesh.dimension == 1) {
    if (const double length = Norm(mesh.points[ids[1 - corner]] - origin); length > 0) {
      add(ids[corner], length / 2);
      add(ids[1 - corner], 1 / length);
    }
    return;
  }
  const Index next = ids[(corner + 1) % 3];
  const Index last = ids[(corner + 2) % 3];
  const Vec3 a = mesh.points[next] - origin;
  const Vec3 b = mesh.points[last] - origin;
  const Vec3 normal = Cross(a, b);
  const double twiceArea = Norm(normal);
  const Vec3 axis = Normalized(normal);
  if (!IsFlat(mesh, twiceArea, Abs(Cross(a, axis)) + Abs(Cross(b, axis)), origin,
              Max(MaxAbs(a), MaxAbs(b)))) {
    add(ids[corner], twiceArea / 6);
    add(next, Dot(b, b - a) / (2 * twiceArea));
    add(last, Dot(a, a - b) / (2 * twiceArea));
  }
}

/// The stabilisation weight of a face's i-th edge. In a solid, an edge has one from each of its two faces.
GYRE_FN double WeightOfEdge(const MeshView& mesh, const Face& face, int i, const Vec3& faceCentre,
                            const Vec3& centre) {
  const Vec3 start = mesh.Position(face[i]) - centre;
  const Vec3 edge = mesh.Position(face.Next(i)) - centre - start;
  const Vec3 middle = start + edge * 0.5;
  const double squaredDual =
      face.size > 2 ? 0.25 * SquaredNorm(Cross(middle, faceCentre - centre)) : SquaredNorm(middle);
  const bool isEdge = face[i] != face.Next(i) && squaredDual > 0;
  // Any weight suits an edge of no length, and a huge one would cost digits.
  const bool isCollapsed = SquaredNorm(edge) <= 1e-18 * SquaredNorm(middle);
  return isEdge ? std::sqrt(squaredDual / SquaredNorm(isCollapsed ? middle : edge)) : 0;
}

GYRE_FN int EdgeCount(const Face& face) {
  return face.size > 2 ? face.size : face.size - 1;
}

/// The terms that all corners share, in a cell that is neither a box nor made of simplices.
struct PolytopeBody {
  Vec3 centroid;
  /// The size, plus the weighted second moments of the edges.
  Mat3 stiffness;
};

/// The terms of one corner's shape function. They are zero in a flat cell, and for a repeated corner.
struct PolytopeCorner {
  Vec3 gradient;
  /// The weighted sum of the edge vectors, each times the shape function's difference along it.
  Vec3 edgeSum;
  double volume;
};

GYRE_FN bool IsBoxCell(const MeshView& mesh, Index c) {
  return c >= mesh.storedCellCount && mesh.PlaceOfCell(c).grid->isBox;
}

GYRE_FN bool IsMadeOfSimplices(const Cell& cell) {
  return cell.ids != nullptr && (cell.Dimension() == 1 || cell.shape == Shape::Triangle ||
                                 cell.shape == Shape::Strip || cell.shape == Shape::Tetrahedron);
}

struct ElementsView {
  MeshView mesh;
  Span<const PolytopeBody> polytopes;
  ListsView<PolytopeCorner> corners;

  template <class Add>
  GYRE_FN void AddCell(Index c, Index p, const Add& add) const {
    if (c < mesh.listedCellCount && mesh.uniformShape == Shape::Tetrahedron && mesh.uniformSize == 4) {
      const Index* ids = mesh.connectivity.Data() + std::size_t{4} * c;
      AddTetrahedron(mesh, ids, ids[0] == p ? 0 : (ids[1] == p ? 1 : (ids[2] == p ? 2 : 3)), add);
      return;
    }
    if (IsBoxCell(mesh, c)) {
      AddBoxCell(mesh, mesh.PlaceOfCell(c), p, add);
      return;
    }
    const Cell cell = mesh.CellAt(c);
    const int corner = cell.Find(p);
    if (corner >= cell.CornerCount()) {
      return;
    }
    if (cell.shape == Shape::Tetrahedron) {
      AddTetrahedron(mesh, cell.ids, corner, add);
    } else if (IsMadeOfSimplices(cell)) {
      for (int first = Max(corner - mesh.dimension, 0); first < PieceCount(cell); ++first) {
        const int place = Cell{cell.shape, mesh.dimension + 1, cell.ids + first}.Find(p);
        if (place != kNone) {
          AddFlatSimplex(mesh, cell.ids + first, place, add);
        }
      }
    } else if (!corners[c].Empty() && corners[c][corner].volume != 0) {
      AddPolytope(c, cell, corner, add);
    }
  }

private:
  template <class Add>
  GYRE_FN void AddPolytope(Index c, const Cell& cell, int corner, const Add& add) const {
    const Index p = cell[corner];
    const Span<const PolytopeCorner> all = corners[c];
    const PolytopeCorner own = all[corner];
    const Vec3 flux = polytopes[c].stiffness * own.gradient - own.edgeSum;
    add(p, own.volume);
    for (int k = 0; k < all.Count(); ++k) {
      if (cell[k] != p) {
        add(cell[k], Dot(all[k].edgeSum, own.gradient) - Dot(all[k].gradient, flux));
      }
    }
    ForEachFace(cell, [&](int, const Face& face) {
      for (int i = 0; i < EdgeCount(face); ++i) {
        if ((face[i] == p) != (face.Next(i) == p)) {
          add(face[i] == p ? face.Next(i) : face[i],
              WeightOfEdge(mesh, face, i, VertexMean(mesh, face, face.size), polytopes[c].centroid));
        }
      }
    });
  }
};

/// Measures each polytope once, rather than once for each corner.
class Elements {
public:
  /// Leaves out the listed cells that are marked in `isLeftOut`, which may be empty.
  Elements(const MeshView& mesh, Span<const std::uint8_t> isLeftOut);
  ElementsView Read() const { return {mesh_, polytopes_.Read(), corners_.Read()}; }

private:
  MeshView mesh_;
  Buffer<PolytopeBody> polytopes_;
  Lists<PolytopeCorner> corners_;
};

} // namespace gyre::GYRE_BACKEND
