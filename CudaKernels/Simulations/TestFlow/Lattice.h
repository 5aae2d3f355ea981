#pragma once

#include "Core/Math/Hash.h"
#include "Core/Math/Index3.h"
#include "Mesh/Cells/Shape.h"
#include "Simulations/TestFlow/TestFlow.h"

namespace gyre::GYRE_BACKEND {

/// One piece of a cubic lattice, and the way in which each of its cubes is cut into cells.
///
/// The cubes' corners come first among the points. "Polyhedra" adds the midpoints of the edges along x, and
/// "Mixed" the centres of the cubes that it cuts into pyramids and tetrahedra.
class Lattice {
public:
  explicit Lattice(const TestFlowOptions& options)
      : kind_(options.cells), resolution_(options.resolution), low_(DomainOf(options.flow).low),
        edge_(DomainOf(options.flow).size / options.resolution),
        jitter_(options.cells == TestCells::Image ? 0 : options.jitter) {
    for (int axis = 0; axis < 3; ++axis) {
      first_[axis] = options.first[axis];
      cubes_[axis] = options.last[axis] - options.first[axis];
    }
  }

  GYRE_HOST_FN Index CubeCount() const { return cubes_[0] * cubes_[1] * cubes_[2]; }
  GYRE_HOST_FN Index CornerCount() const { return (cubes_[0] + 1) * (cubes_[1] + 1) * (cubes_[2] + 1); }

  GYRE_HOST_FN Index PointCount() const {
    if (kind_ == TestCells::Polyhedra) {
      return CornerCount() + cubes_[0] * (cubes_[1] + 1) * (cubes_[2] + 1);
    }
    return CornerCount() + (kind_ == TestCells::Mixed ? CentresPerLayer() * cubes_[2] : 0);
  }

  GYRE_FN Vec3 Position(Index p) const {
    if (p < CornerCount()) {
      return CornerPosition(Unflatten(p, Corners()));
    }
    p -= CornerCount();
    if (kind_ == TestCells::Polyhedra) {
      const Index3 at = Unflatten(p, EdgesAlongX());
      return (CornerPosition(at) + CornerPosition(at + Index3{1, 0, 0})) * 0.5 + Jitter(at, 1) * 0.5;
    }
    const Index layerSize = cubes_[0] * cubes_[1];
    return CubeMiddle(p / CentresPerLayer() * layerSize + p % CentresPerLayer() * 3 + 2);
  }

  GYRE_FN Vec3 CubeMiddle(Index cube) const {
    const Index3 at = Unflatten(cube, cubes_);
    if (jitter_ == 0) {
      return CornerPosition(at) + Vec3{edge_, edge_, edge_} * 0.5;
    }
    Vec3 sum{};
    for (int k = 0; k < 8; ++k) {
      sum += CornerPosition(at + CornerOffset(k));
    }
    return sum * 0.125;
  }

  /// The cube's cells, as words of point names: see PointOf().
  GYRE_FN const char* CellsOf(Index cube) const {
    const Index column = cube % (cubes_[0] * cubes_[1]) % 3;
    if (kind_ == TestCells::Tetrahedra) {
      return "0126 0236 0376 0746 0456 0516 ";
    }
    if (kind_ == TestCells::Polyhedra) {
      return "01234567abcd ";
    }
    if (kind_ == TestCells::Hexahedra || column == 0) {
      return "01234567 ";
    }
    // No cube splits the sides that face other columns, so the mesh is conforming.
    return column == 1 ? "021465 032476 " : "0374m 1562m 0451m 3267m 012m 023m 465m 476m ";
  }

  GYRE_FN static const char* PolyhedronFaces() { return "0473 1265 0a15c4 37d62b 03b21a 4c56d7 "; }

  GYRE_FN static Shape ShapeOfSize(int size) {
    switch (size) {
    case 4: return Shape::Tetrahedron;
    case 5: return Shape::Pyramid;
    case 6: return Shape::Wedge;
    case 8: return Shape::Hexahedron;
    default: return Shape::Polyhedron;
    }
  }

  /// '0' to '7' are the corners in VTK's order, 'a' to 'd' the middles of edges 01, 32, 45 and 76, and 'm'
  /// the cube's middle.
  GYRE_FN Index PointOf(Index cube, char name) const {
    const Index3 at = Unflatten(cube, cubes_);
    if (name == 'm') {
      return CornerCount() + at[2] * CentresPerLayer() + (at[0] + cubes_[0] * at[1]) / 3;
    }
    if (name >= 'a') {
      return CornerCount() + Flatten(at + Index3{0, (name - 'a') & 1, (name - 'a') >> 1}, EdgesAlongX());
    }
    return Flatten(at + CornerOffset(name - '0'), Corners());
  }

private:
  GYRE_FN Index3 Corners() const { return cubes_ + Index3{1, 1, 1}; }
  GYRE_FN Index3 EdgesAlongX() const { return cubes_ + Index3{0, 1, 1}; }
  GYRE_HOST_FN Index CentresPerLayer() const { return cubes_[0] * cubes_[1] / 3; }
  GYRE_FN static Index3 CornerOffset(int k) { return {(k + 1) >> 1 & 1, k >> 1 & 1, k >> 2}; }

  /// The jitter depends on the position in the whole lattice, so pieces agree. Points on a side of the domain
  /// stay on it.
  GYRE_FN Vec3 Jitter(const Index3& local, int family) const {
    const Index3 at = local + first_;
    const std::uint64_t side = resolution_ + 1;
    const std::uint64_t seed = 6 * (at[0] + side * (at[1] + side * at[2])) + std::uint64_t{3} * family;
    Vec3 shift{};
    for (int axis = 0; jitter_ != 0 && axis < 3; ++axis) {
      if (at[axis] % resolution_ != 0 || (family == 1 && axis == 0)) {
        shift[axis] = (UniformFrom(seed + axis) - 0.5) * jitter_ * edge_;
      }
    }
    return shift;
  }

  GYRE_FN Vec3 CornerPosition(const Index3& local) const {
    const Index3 at = local + first_;
    return Vec3{low_ + edge_ * at[0], low_ + edge_ * at[1], low_ + edge_ * at[2]} + Jitter(local, 0);
  }

  TestCells kind_;
  Index resolution_;
  double low_;
  double edge_;
  double jitter_;
  Index3 first_{};
  Index3 cubes_{};
};

/// Calls visit(first letter, length) for each word of a list in which every word ends with a space.
template <class Visit>
GYRE_FN void ForEachWord(const char* words, const Visit& visit) {
  for (const char* end = words; *end != '\0'; ++end) {
    if (*end == ' ') {
      visit(words, static_cast<int>(end - words));
      words = end + 1;
    }
  }
}

} // namespace gyre::GYRE_BACKEND
