#pragma once

#include "Gradient/GreenGauss.h"
#include "Mesh/CellMeasures.h"

/// What one cell gives to the links of one of its corners. Each function calls add(q, conductance) for other
/// corners q, and add(p, volume) for the corner's own control volume.
///
/// A cell's energy is its size times its Green-Gauss gradient squared, plus, for each edge, the square of
/// what that gradient misses along it, times the edge's dual area over its length (Bonelle and Ern, 2014).
/// That is linear finite elements on simplices, the seven-point stencil on boxes, and exact for linear fields
/// on any polyhedron.
namespace gyre::GYRE_BACKEND {

template <class Add>
GYRE_FN void AddTetrahedron(const MeshView& mesh, const Index* ids, int corner, const Add& add) {
  const Vec3 origin = mesh.points[ids[corner]];
  const Mat3 edges{{mesh.points[ids[corner ^ 1]] - origin, mesh.points[ids[corner ^ 2]] - origin,
                    mesh.points[ids[corner ^ 3]] - origin}};
  const Mat3 areas = Cofactors(edges);
  const Vec3 opposite = areas[0] + areas[1] + areas[2];
  const double determinant = std::fabs(Dot(edges[0], areas[0]));
  if (IsFlat(mesh, determinant, Abs(areas[0]) + Abs(areas[1]) + Abs(areas[2]), origin, MaxAbs(edges))) {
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

/// Calls visit(from, to, vector, weight) for each edge: in a solid, once from each of its two faces.
template <class Visit>
GYRE_FN void ForEachWeightedEdge(const MeshView& mesh, const Cell& cell, const Vec3& centre,
                                 const Visit& visit) {
  ForEachFace(cell, [&](int, const Face& face) {
    const bool isPolygon = face.size > 2;
    const Vec3 hub = isPolygon ? VertexMean(mesh, face, face.size) - centre : Vec3{};
    for (int i = 0; i < (isPolygon ? face.size : face.size - 1); ++i) {
      const Vec3 start = mesh.Position(face[i]) - centre;
      const Vec3 edge = mesh.Position(face.Next(i)) - centre - start;
      const Vec3 middle = start + edge * 0.5;
      const double squaredDual = isPolygon ? 0.25 * SquaredNorm(Cross(middle, hub)) : SquaredNorm(middle);
      if (face[i] != face.Next(i) && squaredDual > 0) {
        visit(face[i], face.Next(i), edge,
              std::sqrt(squaredDual / Max(SquaredNorm(edge), 1e-18 * SquaredNorm(middle))));
      }
    }
  });
}

/// What a cell's corners have in common.
struct ElementShape {
  Vec3 centroid;
  /// From the mean of the corners to the centroid.
  Vec3 bulge;
  /// Negative for an inverted cell, and 0 for a flat one.
  double signedSize;
  /// The size, plus the weighted second moments of the edges.
  Mat3 stiffness;
};

GYRE_COLD_FN ElementShape ShapeOfElement(const MeshView& mesh, const Cell& cell) {
  const CellMeasure measure = MeasureCell(mesh, cell);
  const int handedness = cell.Dimension() == 3 ? HandednessOf(mesh, cell) : 1;
  ElementShape shape{measure.centroid, measure.centroid - VertexMean(mesh, cell, cell.CornerCount()),
                     measure.size * handedness, Identity() * measure.size};
  ForEachWeightedEdge(mesh, cell, shape.centroid, [&](Index, Index, const Vec3& edge, double weight) {
    shape.stiffness += Outer(edge, edge * weight);
  });
  return shape;
}

template <class Add>
GYRE_COLD_FN void AddPolytope(const MeshView& mesh, const Cell& cell, Index p, const Add& add) {
  const ElementShape shape = ShapeOfElement(mesh, cell);
  if (shape.signedSize == 0) {
    return;
  }
  const Vec3 origin = mesh.Position(cell[0]);
  Vec3 gradient{};
  ForEachAreaShare(mesh, cell, origin, [&](Index q, const Vec3&, const Vec3& share) {
    gradient += share * (q == p ? 1 / shape.signedSize : 0);
  });
  Vec3 flux = shape.stiffness * gradient;
  ForEachWeightedEdge(mesh, cell, shape.centroid, [&](Index from, Index to, const Vec3& edge, double weight) {
    const double rise = (to == p ? 1 : 0) - (from == p ? 1 : 0);
    const double missed = weight * (rise - Dot(gradient, edge));
    flux -= edge * (weight * rise);
    if (to != p) {
      add(to, -missed);
    }
    if (from != p) {
      add(from, missed);
    }
  });
  ForEachAreaShare(mesh, cell, origin, [&](Index q, const Vec3&, const Vec3& share) {
    if (q != p) {
      add(q, -Dot(share, flux) / shape.signedSize);
    }
  });
  // These volumes integrate linear fields exactly.
  int repeats = 0;
  for (int k = 0; k < cell.CornerCount(); ++k) {
    repeats += cell[k] == p ? 1 : 0;
  }
  add(p, std::fabs(shape.signedSize) *
             (static_cast<double>(repeats) / cell.CornerCount() + Dot(shape.bulge, gradient)));
}

template <class Add>
GYRE_FN void AddElement(const MeshView& mesh, Index c, Index p, const Add& add) {
  if (c >= mesh.storedCellCount && mesh.PlaceOfCell(c).grid->isBox) {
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
  } else if (cell.shape == Shape::Strip || cell.shape == Shape::PolyLine) {
    for (int first = 0; first < PieceCount(cell); ++first) {
      const Cell piece{cell.shape == Shape::Strip ? Shape::Triangle : Shape::Segment, cell.Dimension() + 1,
                       cell.ids + first};
      if (piece.Find(p) != kNone) {
        AddPolytope(mesh, piece, p, add);
      }
    }
  } else {
    AddPolytope(mesh, cell, p, add);
  }
}

} // namespace gyre::GYRE_BACKEND
