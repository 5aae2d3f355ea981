#pragma once

#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Derivatives/GreenGauss.h"

namespace gyre::GYRE_BACKEND {

/// A corner is flat where its squared volume is at most this, over the product of its squared edge lengths.
constexpr double kFlatCorner = 1e-14;

/// For each corner of a hexahedron, the three corners that its edges lead to.
GYRE_FN const char* HexahedronEdges() {
  // clang-format off
  return "134" "025" "136" "027" "057" "146" "257" "346";
  // clang-format on
}

/// The parallelepiped that three edges from one point span, and the linear field on it.
template <int N, class Real = double>
struct SolidCorner {
  using End = Sample<N, Real>;

  Mat<3, Real> edges;
  Tuple<Vec<N, Real>, 3> deltas;
  Mat<3, Real> areas;
  Real volume;

  GYRE_FN SolidCorner(const End& here, const End& a, const End& b, const End& c)
      : edges{{a.position - here.position, b.position - here.position, c.position - here.position}},
        deltas{{a.value - here.value, b.value - here.value, c.value - here.value}}, areas(Cofactors(edges)),
        volume(Dot(edges[0], areas[0])) {}

  GYRE_FN Real FlatBound() const {
    return kFlatCorner * SquaredNorm(edges[0]) * SquaredNorm(edges[1]) * SquaredNorm(edges[2]);
  }

  /// `share` is the cell's size over the corner's volume.
  GYRE_FN GradientSum<N, Real> Sum(double share) const {
    const Real factor = CopySign(Real(share), volume);
    return {(Outer(deltas[0], areas[0]) + Outer(deltas[1], areas[1]) + Outer(deltas[2], areas[2])) * factor,
            volume * factor};
  }
};

/// Point data's gradient at a point, as the size-weighted mean over the cells around it.
///
/// A cell gives the gradient of the corner that its edges span there. Summed, that is Green-Gauss over the
/// solid through the point's edge neighbours: central differences on a grid, with no smoothing across them.
/// Where a corner is flat or has more than three edges, the whole cell's gradient stands in.
template <int N, class Field = FieldView<N>>
struct CornerGradient {
  MeshView mesh;
  Field field;
  /// Optional: OfWholeCell() for the polyhedra, which would otherwise be integrated once a corner.
  Span<const GradientSum<N>> ofPolyhedra;

  GYRE_FN GradientSum<N> OfWholeCell(const Cell& cell) const {
    const GreenGauss<N> sums = IntegrateOverCell<N>(mesh, cell, [&](Index p) {
      return Sample<N>{mesh.Position(p), field[p]};
    });
    if (sums.size == 0) {
      return {};
    }
    // A polyhedron's faces need not close exactly, and dividing by the positions' gradient forgives that.
    const Mat<N> gradient =
        cell.shape == Shape::Polyhedron ? sums.ofValues * Inverse(sums.ofPositions) : sums.ofValues;
    return {gradient * sums.size, sums.size};
  }

  GYRE_FN GradientSum<N> operator()(Index p) const {
    GradientSum<N> total{};
    if (p >= mesh.points.Count() && TryCentralDifferences(p, total)) {
      return total;
    }
    const Sample<N> here{mesh.Position(p), field[p]};
    mesh.ForEachCellAround(p, [&](Index c) {
      const Cell cell = mesh.CellAt(c);
      if (cell.shape == Shape::Polyhedron && !ofPolyhedra.Empty()) {
        total += ofPolyhedra[c];
      } else {
        AddCorner(c, cell, p, here, total);
      }
    });
    return total;
  }

  GYRE_FN void AddCorner(Index c, const Cell& cell, Index p, const Sample<N>& here,
                         GradientSum<N>& total) const {
    Index ends[3] = {};
    double share = 1.0 / 6;
    if (cell.shape == Shape::Tetrahedron && cell.size == 4) {
      const Index* id = cell.ids;
      const int k = ((id[1] == p ? 1 : 0) + (id[2] == p ? 2 : 0) + (id[3] == p ? 3 : 0)) & 3;
      ends[0] = id[k ^ 1];
      ends[1] = id[k ^ 2];
      ends[2] = id[k ^ 3];
    } else {
      share = FindEdges(cell, p, ends);
    }
    if (share == 0 || !AddSolidCorner(here, ends, share, total)) {
      total += OfUnusualCorner(c, p);
    }
  }

private:
  /// The three points that edges lead to. Returns the cell's size over their determinant, or 0 without three.
  GYRE_FN static double FindEdges(const Cell& cell, Index p, Index (&ends)[3]) {
    const char* table = nullptr;
    double share = 0;
    int corners = 0;
    // clang-format off
    switch (cell.shape) {
    case Shape::Tetrahedron: table = "123" "023" "013" "012"; share = 1.0 / 6; corners = 4; break;
    case Shape::Pyramid: table = "134" "024" "134" "024"; share = 1.0 / 3; corners = 4; break;
    case Shape::Wedge: table = "123" "024" "015" "045" "135" "234"; share = 0.5; corners = 6; break;
    case Shape::Hexahedron: table = HexahedronEdges(); share = 1; corners = 8; break;
    default: return 0;
    }
    // clang-format on
    const int k = cell.Find(p);
    if (k < 0 || k >= corners) {
      return 0;
    }
    GYRE_UNROLL
    for (int i = 0; i < 3; ++i) {
      ends[i] = cell[table[3 * k + i] - '0'];
    }
    return share;
  }

  GYRE_FN bool AddSolidCorner(const Sample<N>& here, const Index (&ends)[3], double share,
                              GradientSum<N>& total) const {
    const auto end = [&](int i) { return Sample<N>{mesh.Position(ends[i]), field[ends[i]]}; };
    const SolidCorner<N> corner(here, end(0), end(1), end(2));
    if (corner.volume * corner.volume <= corner.FlatBound()) {
      return false;
    }
    total += corner.Sum(share);
    return true;
  }

  GYRE_FN GradientSum<N> OfSurfaceCorner(Index p, Index a, Index b, double share) const {
    const Vec3 toA = mesh.Position(a) - mesh.Position(p);
    const Vec3 toB = mesh.Position(b) - mesh.Position(p);
    const Vec3 area = Cross(toA, toB);
    if (SquaredNorm(area) <= kFlatCorner * SquaredNorm(toA) * SquaredNorm(toB)) {
      return {};
    }
    const double size = Norm(area);
    const Vec3 normal = area * (share / size);
    return {Outer(field[a] - field[p], Cross(toB, normal)) + Outer(field[b] - field[p], Cross(normal, toA)),
            share * size};
  }

  /// The triangles of a strip, or the segments of a polyline, that use the point.
  GYRE_FN GradientSum<N> OfPieces(const Cell& cell, Index p) const {
    GradientSum<N> total{};
    for (int i = 0; i < PieceCount(cell); ++i) {
      const Face piece = PieceOf(cell, i);
      if (piece.size == 3 && (piece[0] == p || piece[1] == p || piece[2] == p)) {
        total += OfSurfaceCorner(piece[0], piece[1], piece[2], 0.5);
      } else if (piece[0] == p || piece[1] == p) {
        const Vec3 edge = mesh.Position(piece[1]) - mesh.Position(piece[0]);
        total += {Outer(field[piece[1]] - field[piece[0]], Normalized(edge)), Norm(edge)};
      }
    }
    return total;
  }

  GYRE_COLD_FN GradientSum<N> OfUnusualCorner(Index c, Index p) const {
    const Cell cell = mesh.CellAt(c);
    if (cell.shape == Shape::Strip || cell.shape == Shape::PolyLine) {
      return OfPieces(cell, p);
    }
    if (cell.shape == Shape::Triangle || cell.shape == Shape::Quad) {
      const int corners = cell.CornerCount();
      const int k = cell.Find(p);
      if (k >= 0 && k < corners) {
        const GradientSum<N> corner = OfSurfaceCorner(
            p, cell[(k + 1) % corners], cell[(k + corners - 1) % corners], corners == 3 ? 0.5 : 1);
        if (corner.weight != 0) {
          return corner;
        }
      }
    }
    return OfWholeCell(cell);
  }

  /// Inside an image or a rectilinear grid, the sum over the corners reduces to central differences.
  GYRE_FN bool TryCentralDifferences(Index p, GradientSum<N>& total) const {
    const GridPlace place = mesh.PlaceOfPoint(p);
    const GridBlock& grid = *place.grid;
    if (!grid.isBox || grid.dimension != mesh.dimension) {
      return false;
    }
    Mat<N> gradient{};
    double weight = 1;
    Index stride = 1;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis < grid.dimension) {
        const Index i = place.at[axis];
        if (i == 0 || i == grid.cells[axis]) {
          return false;
        }
        const double span = mesh.AxisCoordinate(grid, axis, i + 1) - mesh.AxisCoordinate(grid, axis, i - 1);
        gradient += Outer(field[p + stride] - field[p - stride], MeshView::AxisDirection(grid, axis) / span);
        weight *= std::fabs(span);
        stride *= grid.points[axis];
      }
    }
    if (!mesh.roles.Empty()) {
      int cells = 0;
      mesh.ForEachCellAround(p, [&](Index) { ++cells; });
      if (cells != 1 << grid.dimension) {
        return false;
      }
    }
    total = {gradient * weight, weight};
    return true;
  }
};

} // namespace gyre::GYRE_BACKEND
