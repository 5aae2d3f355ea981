#include "Runtime/Input/Mesh/CellTypes.h"

#include <algorithm>
#include <vector>

namespace gyre {
namespace {

/// The numbers of VTK's file formats.
enum CellType : std::uint8_t {
  kEmptyCell = 0,
  kVertex = 1,
  kPolyVertex = 2,
  kLine = 3,
  kPolyLine = 4,
  kTriangle = 5,
  kTriangleStrip = 6,
  kPolygon = 7,
  kPixel = 8,
  kQuad = 9,
  kTetra = 10,
  kVoxel = 11,
  kHexahedron = 12,
  kWedge = 13,
  kPyramid = 14,
  kPentagonalPrism = 15,
  kHexagonalPrism = 16,
  kQuadraticEdge = 21,
  kQuadraticTriangle = 22,
  kQuadraticQuad = 23,
  kQuadraticTetra = 24,
  kQuadraticHexahedron = 25,
  kQuadraticWedge = 26,
  kQuadraticPyramid = 27,
  kBiquadraticQuad = 28,
  kTriquadraticHexahedron = 29,
  kQuadraticLinearQuad = 30,
  kQuadraticLinearWedge = 31,
  kBiquadraticQuadraticWedge = 32,
  kBiquadraticQuadraticHexahedron = 33,
  kBiquadraticTriangle = 34,
  kCubicLine = 35,
  kQuadraticPolygon = 36,
  kTriquadraticPyramid = 37,
  kConvexPointSet = 41,
  kPolyhedron = 42,
  kLagrangeCurve = 68,
  kLagrangeTriangle = 69,
  kLagrangeQuadrilateral = 70,
  kLagrangeTetrahedron = 71,
  kLagrangeHexahedron = 72,
  kLagrangeWedge = 73,
  kBezierCurve = 75,
  kBezierTriangle = 76,
  kBezierQuadrilateral = 77,
  kBezierTetrahedron = 78,
  kBezierHexahedron = 79,
  kBezierWedge = 80,
};

struct Family {
  Shape shape;
  std::vector<int> linear;
  /// These list their corners first, as the linear cell does.
  std::vector<int> higherOrder;
};

const std::vector<Family>& Families() {
  static const std::vector<Family> families = {
      {Shape::Empty, {kEmptyCell}, {}},
      {Shape::Vertices, {kVertex, kPolyVertex}, {}},
      {Shape::Segment, {kLine}, {kQuadraticEdge, kCubicLine, kLagrangeCurve, kBezierCurve}},
      {Shape::PolyLine, {kPolyLine}, {}},
      {Shape::Triangle,
       {kTriangle},
       {kQuadraticTriangle, kBiquadraticTriangle, kLagrangeTriangle, kBezierTriangle}},
      {Shape::Quad,
       {kQuad},
       {kQuadraticQuad, kBiquadraticQuad, kQuadraticLinearQuad, kLagrangeQuadrilateral,
        kBezierQuadrilateral}},
      {Shape::Pixel, {kPixel}, {}},
      {Shape::Polygon, {kPolygon}, {}},
      {Shape::QuadraticPolygon, {kQuadraticPolygon}, {}},
      {Shape::Strip, {kTriangleStrip}, {}},
      {Shape::Tetrahedron, {kTetra}, {kQuadraticTetra, kLagrangeTetrahedron, kBezierTetrahedron}},
      {Shape::Pyramid, {kPyramid}, {kQuadraticPyramid, kTriquadraticPyramid}},
      {Shape::Wedge,
       {kWedge},
       {kQuadraticWedge, kQuadraticLinearWedge, kBiquadraticQuadraticWedge, kLagrangeWedge, kBezierWedge}},
      {Shape::Hexahedron,
       {kHexahedron},
       {kQuadraticHexahedron, kTriquadraticHexahedron, kBiquadraticQuadraticHexahedron, kLagrangeHexahedron,
        kBezierHexahedron}},
      {Shape::Voxel, {kVoxel}, {}},
      {Shape::Prism, {kPentagonalPrism, kHexagonalPrism}, {}},
      {Shape::PointSet, {kConvexPointSet}, {}},
      {Shape::Polyhedron, {kPolyhedron}, {}},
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
    for (const int type : {kBezierCurve, kBezierTriangle, kBezierQuadrilateral, kBezierTetrahedron,
                           kBezierWedge, kBezierHexahedron}) {
      table[type] |= kBezier;
    }
    return table;
  }();
  return codes;
}

Shape ShapeOfCell(const Dataset& data, std::int64_t cell) {
  const Array* types = data.Find(GYRE_CELL_TYPES);
  const bool isThere = types != nullptr && cell >= 0 && cell < types->rows;
  return isThere ? ShapeOfCode(ShapeCodes()[static_cast<std::int64_t>(types->At(cell)) & 0xff])
                 : Shape::Empty;
}

std::uint8_t CellTypeOf(Shape shape) {
  // The families are in the order of their shapes.
  return static_cast<std::uint8_t>(Families()[static_cast<std::size_t>(shape)].linear[0]);
}

} // namespace gyre
