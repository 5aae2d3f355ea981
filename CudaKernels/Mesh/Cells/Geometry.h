#pragma once

#include "Core/Math/Box.h"
#include "Core/Math/Mat.h"
#include "Mesh/MeshView.h"

/// A cell is the solid bounded by its faces, each fanned into triangles about the mean of its vertices.
/// Neighbours then share their warped faces exactly. Work is relative to a corner, so distance from the
/// origin costs no digits.
namespace gyre::GYRE_BACKEND {

template <class Ids>
GYRE_FN Vec3 VertexMean(const MeshView& mesh, const Ids& ids, int count) {
  if constexpr (std::is_same_v<Ids, Cell>) {
    if (ids.large != nullptr && count == ids.CornerCount()) {
      return ids.large->middle;
    }
  }
  const Vec3 origin = mesh.Position(ids[0]);
  Vec3 sum{};
  for (int k = 1; k < count; ++k) {
    sum += mesh.Position(ids[k]) - origin;
  }
  return origin + sum / count;
}

template <class Ids>
GYRE_FN Box BoundsOf(const MeshView& mesh, const Ids& ids, int count) {
  Box box;
  for (int k = 0; k < count; ++k) {
    const Vec3 position = mesh.Position(ids[k]);
    box += Box{position, position};
  }
  return box;
}

/// Calls visit(a, b) with the offsets from `centre` of the ends of each edge of a face.
template <class Visit>
GYRE_FN void ForEachFanTriangle(const MeshView& mesh, const Face& face, const Vec3& centre,
                                const Visit& visit) {
  Vec3 a = mesh.Position(face[face.size - 1]) - centre;
  for (int i = 0; i < face.size; ++i) {
    const Vec3 b = mesh.Position(face[i]) - centre;
    visit(a, b);
    a = b;
  }
}

/// The unit normal of a 2D cell, or the unit tangent of a 1D one.
GYRE_FN Vec3 CellAxis(const MeshView& mesh, const Cell& cell) {
  const int corners = cell.CornerCount();
  const Vec3 origin = mesh.Position(cell[0]);
  if (cell.Dimension() == 1) {
    return Normalized(mesh.Position(cell[corners - 1]) - origin);
  }
  Vec3 area{};
  for (int i = 1; i + 1 < corners; ++i) {
    area += Cross(mesh.Position(cell.Outline(i)) - origin, mesh.Position(cell.Outline(i + 1)) - origin);
  }
  return Normalized(area);
}

/// Projects onto the directions in which a cell has no extent.
GYRE_FN Mat3 NormalProjector(const MeshView& mesh, const Cell& cell) {
  if (cell.Dimension() == 3) {
    return {};
  }
  const Vec3 axis = CellAxis(mesh, cell);
  return cell.Dimension() == 2 ? Outer(axis, axis) : Identity() - Outer(axis, axis);
}

struct FaceGeometry {
  Vec3 centroid;
  /// Normal to the face and as long as its area. It points out of a cell that is not inverted.
  Vec3 area;
};

GYRE_FN FaceGeometry GeometryOfPolygon(const MeshView& mesh, const Face& face) {
  const Vec3 centre = VertexMean(mesh, face, face.size);
  Vec3 area{};
  Vec3 moment{};
  double total = 0;
  ForEachFanTriangle(mesh, face, centre, [&](const Vec3& a, const Vec3& b) {
    const Vec3 triangle = Cross(a, b);
    const double weight = Norm(triangle);
    area += triangle;
    moment += (a + b) * weight;
    total += weight;
  });
  return {total > 0 ? centre + moment / (3 * total) : centre, area * 0.5};
}

GYRE_FN FaceGeometry GeometryOfFace(const MeshView& mesh, const Cell& cell, int f, const Face& face) {
  if (cell.Dimension() == 3) {
    return GeometryOfPolygon(mesh, face);
  }
  const Vec3 axis = CellAxis(mesh, cell);
  const Vec3 start = mesh.Position(face[0]);
  if (cell.Dimension() == 1) {
    return {start, axis * (f == 0 ? -1.0 : 1.0)};
  }
  const Vec3 edge = mesh.Position(face[1]) - start;
  return {start + edge * 0.5, Cross(edge, axis)};
}

/// What rounded coordinates can add to a cell's size. `areas` sums the absolute components of its face areas,
/// and `extent` is its length.
template <class Real>
GYRE_FN Real NoiseInSize(const MeshView& mesh, const Vec<3, Real>& areas, const Vec<3, Real>& position,
                         const Real& extent) {
  const Real thinnest = 1e-9 * extent;
  return Dot(areas, Abs(position) * mesh.roundoff + Vec<3, Real>{thinnest, thinnest, thinnest});
}

GYRE_FN bool IsFlat(const MeshView& mesh, double size, const Vec3& areas, const Vec3& position,
                    double extent) {
  return std::fabs(size) <= NoiseInSize(mesh, areas, position, extent);
}

struct CellMeasure {
  Vec3 centroid;
  /// Volume, area or length; never negative.
  double size;
};

/// Adds up the simplices between a cell's middle and the pieces of its boundary.
struct SimplexSum {
  double size = 0;
  double extent = 0;
  Vec3 moment{};
  Vec3 areas{};

  /// `corner` is one of the piece's, and `cornerSum` the sum of all.
  GYRE_FN void Add(const Vec3& area, const Vec3& corner, const Vec3& cornerSum) {
    const double part = Dot(area, corner);
    size += part;
    moment += cornerSum * part;
    areas += Abs(area);
    extent = Max(extent, MaxAbs(corner));
  }

  /// A fan triangle, with its other corners given from the hub.
  GYRE_FN void AddTriangle(const Vec3& hub, const Vec3& a, const Vec3& b) {
    Add(Cross(a, b) * 0.5, hub, hub * 3.0 + a + b);
  }

  GYRE_FN CellMeasure About(const MeshView& mesh, const Vec3& middle, int dimension) const {
    if (IsFlat(mesh, size / dimension, areas, middle, extent)) {
      return {middle, 0};
    }
    return {middle + moment / ((dimension + 1) * size), std::fabs(size) / dimension};
  }
};

GYRE_COLD_FN CellMeasure MeasureGeneralCell(const MeshView& mesh, const Cell& cell) {
  const Vec3 origin = VertexMean(mesh, cell, cell.CornerCount());
  const int dimension = cell.Dimension();
  const Vec3 axis = dimension < 3 ? CellAxis(mesh, cell) : Vec3{};
  SimplexSum sum;
  ForEachFace(cell, [&](int f, const Face& face) {
    const Vec3 start = mesh.Position(face[0]) - origin;
    if (dimension == 3) {
      const Vec3 centre = VertexMean(mesh, face, face.size);
      const Vec3 hub = centre - origin;
      ForEachFanTriangle(mesh, face, centre,
                         [&](const Vec3& a, const Vec3& b) { sum.AddTriangle(hub, a, b); });
    } else if (dimension == 2) {
      const Vec3 end = mesh.Position(face[1]) - origin;
      sum.Add(Cross(end - start, axis), start, start + end);
    } else {
      sum.Add(axis * (f == 0 ? -1.0 : 1.0), start, start);
    }
  });
  return sum.About(mesh, origin, dimension);
}

/// MeasureCell() for a hexahedron, which reads each corner only once.
GYRE_FN CellMeasure MeasureHexahedron(const MeshView& mesh, const Cell& cell) {
  const Vec3 origin = VertexMean(mesh, cell, 8);
  Vec3 x[8];
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    x[k] = mesh.Position(cell[k]) - origin;
  }
  SimplexSum sum;
  GYRE_UNROLL
  for (int f = 0; f < 6; ++f) {
    const auto corner = [&](int i) -> const Vec3& {
      return x[FaceTable(Shape::Hexahedron)[4 * f + i % 4] - '0'];
    };
    const Vec3 hub = (corner(0) + corner(1) + corner(2) + corner(3)) * 0.25;
    GYRE_UNROLL
    for (int i = 0; i < 4; ++i) {
      sum.AddTriangle(hub, corner(i) - hub, corner(i + 1) - hub);
    }
  }
  return sum.About(mesh, origin, 3);
}

GYRE_FN CellMeasure MeasureCell(const MeshView& mesh, const Cell& cell) {
  if (cell.shape != Shape::Tetrahedron) {
    return cell.shape == Shape::Hexahedron ? MeasureHexahedron(mesh, cell) : MeasureGeneralCell(mesh, cell);
  }
  const Vec3 origin = mesh.points[cell.ids[0]];
  const Mat3 edges{{mesh.points[cell.ids[1]] - origin, mesh.points[cell.ids[2]] - origin,
                    mesh.points[cell.ids[3]] - origin}};
  return {origin + (edges[0] + edges[1] + edges[2]) * 0.25, std::fabs(Determinant(edges)) / 6};
}

/// 1 for a solid whose faces' normals point outwards, -1 for an inverted one, and 0 for a flat one.
GYRE_COLD_FN int HandednessOf(const MeshView& mesh, const Cell& cell) {
  if (cell.large != nullptr) {
    return static_cast<int>(cell.large->handedness);
  }
  const Vec3 origin = mesh.Position(cell[0]);
  double volume = 0;
  double extent = 0;
  Vec3 areas{};
  ForEachFace(cell, [&](int, const Face& face) {
    const Vec3 centre = VertexMean(mesh, face, face.size);
    Vec3 area{};
    ForEachFanTriangle(mesh, face, centre, [&](const Vec3& a, const Vec3& b) { area += Cross(a, b) * 0.5; });
    volume += Dot(area, centre - origin) / 3;
    extent = Max(extent, MaxAbs(centre - origin));
    areas += Abs(area);
  });
  if (IsFlat(mesh, volume, areas, origin, extent)) {
    return 0;
  }
  return volume > 0 ? 1 : -1;
}

/// The shortest edge that has not collapsed; 0 where there is none.
GYRE_COLD_FN double ShortestEdge(const MeshView& mesh, const Cell& cell) {
  if (cell.large != nullptr) {
    return cell.large->shortestEdge;
  }
  const auto forEachSquaredLength = [&](const auto& visit) {
    if (cell.Dimension() < 2) {
      for (int k = 1; cell.Dimension() == 1 && k < cell.CornerCount(); ++k) {
        visit(SquaredNorm(mesh.Position(cell[k]) - mesh.Position(cell[k - 1])));
      }
      return;
    }
    if (cell.shape == Shape::Tetrahedron) {
      // Its faces would give each edge twice.
      for (int k = 1; k < 4; ++k) {
        const Vec3 corner = mesh.Position(cell[k]);
        visit(SquaredNorm(corner - mesh.Position(cell[0])));
        visit(SquaredNorm(corner - mesh.Position(cell[k % 3 + 1])));
      }
      return;
    }
    ForEachFace(cell, [&](int, const Face& face) {
      ForEachFanTriangle(mesh, face, Vec3{},
                         [&](const Vec3& a, const Vec3& b) { visit(SquaredNorm(b - a)); });
    });
  };
  double longest = 0;
  double shortest = kInfinity;
  forEachSquaredLength([&](double squared) {
    longest = Max(longest, squared);
    shortest = Min(shortest, squared);
  });
  const double collapsed = 1e-18 * longest;
  if (shortest <= collapsed) {
    shortest = longest;
    forEachSquaredLength(
        [&](double squared) { shortest = squared > collapsed ? Min(shortest, squared) : shortest; });
  }
  return std::isfinite(shortest) ? std::sqrt(shortest) : 0;
}

} // namespace gyre::GYRE_BACKEND
