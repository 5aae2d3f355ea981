#include "Input/Mesh/CellTypes.h"

#include <vtkCellType.h>

#include <algorithm>
#include <vector>

namespace gyre {
namespace {

struct Family {
  Shape shape;
  std::vector<int> linear;
  /// These list their corners first, as the linear cell does.
  std::vector<int> higherOrder;
};

const std::vector<Family>& Families() {
  static const std::vector<Family> families = {
      {Shape::Empty, {VTK_EMPTY_CELL}, {}},
      {Shape::Vertices, {VTK_VERTEX, VTK_POLY_VERTEX}, {}},
      {Shape::Segment,
       {VTK_LINE},
       {VTK_QUADRATIC_EDGE, VTK_CUBIC_LINE, VTK_LAGRANGE_CURVE, VTK_BEZIER_CURVE}},
      {Shape::PolyLine, {VTK_POLY_LINE}, {}},
      {Shape::Triangle,
       {VTK_TRIANGLE},
       {VTK_QUADRATIC_TRIANGLE, VTK_BIQUADRATIC_TRIANGLE, VTK_LAGRANGE_TRIANGLE, VTK_BEZIER_TRIANGLE}},
      {Shape::Quad,
       {VTK_QUAD},
       {VTK_QUADRATIC_QUAD, VTK_BIQUADRATIC_QUAD, VTK_QUADRATIC_LINEAR_QUAD, VTK_LAGRANGE_QUADRILATERAL,
        VTK_BEZIER_QUADRILATERAL}},
      {Shape::Pixel, {VTK_PIXEL}, {}},
      {Shape::Polygon, {VTK_POLYGON}, {}},
      {Shape::QuadraticPolygon, {VTK_QUADRATIC_POLYGON}, {}},
      {Shape::Strip, {VTK_TRIANGLE_STRIP}, {}},
      {Shape::Tetrahedron,
       {VTK_TETRA},
       {VTK_QUADRATIC_TETRA, VTK_LAGRANGE_TETRAHEDRON, VTK_BEZIER_TETRAHEDRON}},
      {Shape::Pyramid, {VTK_PYRAMID}, {VTK_QUADRATIC_PYRAMID, VTK_TRIQUADRATIC_PYRAMID}},
      {Shape::Wedge,
       {VTK_WEDGE},
       {VTK_QUADRATIC_WEDGE, VTK_QUADRATIC_LINEAR_WEDGE, VTK_BIQUADRATIC_QUADRATIC_WEDGE, VTK_LAGRANGE_WEDGE,
        VTK_BEZIER_WEDGE}},
      {Shape::Hexahedron,
       {VTK_HEXAHEDRON},
       {VTK_QUADRATIC_HEXAHEDRON, VTK_TRIQUADRATIC_HEXAHEDRON, VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON,
        VTK_LAGRANGE_HEXAHEDRON, VTK_BEZIER_HEXAHEDRON}},
      {Shape::Voxel, {VTK_VOXEL}, {}},
      {Shape::Prism, {VTK_PENTAGONAL_PRISM, VTK_HEXAGONAL_PRISM}, {}},
      {Shape::PointSet, {VTK_CONVEX_POINT_SET}, {}},
      {Shape::Polyhedron, {VTK_POLYHEDRON}, {}},
  };
  return families;
}

} // namespace

const std::array<std::uint8_t, 256>& ShapeCodes() {
  static const std::array<std::uint8_t, 256> codes = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(static_cast<std::uint8_t>(Shape::Unsupported));
    for (const Family& family : Families()) {
      for (const int type : family.linear) {
        table[type] = static_cast<std::uint8_t>(family.shape);
      }
      for (const int type : family.higherOrder) {
        table[type] = static_cast<std::uint8_t>(family.shape) | kHigherOrder;
      }
    }
    for (const int type : {VTK_BEZIER_CURVE, VTK_BEZIER_TRIANGLE, VTK_BEZIER_QUADRILATERAL,
                           VTK_BEZIER_TETRAHEDRON, VTK_BEZIER_WEDGE, VTK_BEZIER_HEXAHEDRON}) {
      table[type] |= kBezier;
    }
    return table;
  }();
  return codes;
}

std::uint8_t CellTypeOf(Shape shape) {
  // The families are in the order of their shapes.
  return static_cast<std::uint8_t>(Families()[static_cast<std::size_t>(shape)].linear[0]);
}

} // namespace gyre
