#pragma once

#include <cstdint>

namespace gyre {

/// Cell shapes, with VTK's order of points. They are listed by dimension.
enum class Shape : std::uint8_t {
  Empty,
  Vertices,
  Segment,
  PolyLine,
  Triangle,
  Quad,
  Pixel, // input only: becomes a Quad
  Polygon,
  QuadraticPolygon, // input only: becomes a Polygon
  Strip,
  Tetrahedron,
  Pyramid,
  Wedge,
  Hexahedron,
  Voxel,    // input only: becomes a Hexahedron
  Prism,    // input only: becomes a Polyhedron
  PointSet, // input only: becomes a Polyhedron
  Polyhedron,
  Unsupported,
  HubPolyhedron, // never in the input: a Polyhedron whose last point lies inside it
};

/// Added to a shape's code in the input where further points may follow the corners.
constexpr std::uint8_t kHigherOrder = 0x80;
/// Added as well where those are control points.
constexpr std::uint8_t kBezier = 0x40;

constexpr Shape ShapeOfCode(std::uint8_t code) {
  return static_cast<Shape>(code & ~(kHigherOrder | kBezier));
}

/// -1 for an empty cell.
constexpr int DimensionOf(Shape shape) {
  if (shape >= Shape::Triangle) {
    return shape >= Shape::Tetrahedron ? 3 : 2;
  }
  return shape >= Shape::Segment ? 1 : static_cast<int>(shape) - 1;
}

/// 0 where the number varies.
constexpr int FixedCornerCount(Shape shape) {
  switch (shape) {
  case Shape::Segment: return 2;
  case Shape::Triangle: return 3;
  case Shape::Quad:
  case Shape::Pixel:
  case Shape::Tetrahedron: return 4;
  case Shape::Pyramid: return 5;
  case Shape::Wedge: return 6;
  case Shape::Hexahedron:
  case Shape::Voxel: return 8;
  default: return 0;
  }
}

} // namespace gyre
