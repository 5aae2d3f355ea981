#pragma once

#include "Mesh/Boundary/Contacts.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/Cells/HighOrder/PolynomialWeights.h"
#include "Mesh/Cells/Multilinear.h"
#include "Mesh/Topology/Adjacency.h"

/// What the walkers share. A walker makes a straight walk (Devillers, Pion and Teillaud 2002): it follows a
/// segment from cell to cell within a block, and interpolates where it arrives. Each walker has:
///
///     Cursor Open(CellLocation)                the cursor's `where` says where it is
///     bool Walk(Cursor&, from, Vec3& to, Exit&)  false where the segment meets a wall or the block's end
///     void ForEachWeight(cursor, x, visit)     calls visit(point, weight); a point may come twice
///     Vec3 AlongMesh(cursor, vector)           the part of a vector that lies in the mesh
///     double CellLength(cursor)                the diagonal of the cell's bounding box
///
/// MeshLocator picks the walker for a mesh.
namespace gyre::GYRE_BACKEND {

/// A cell, and a piece of it: one of the simplices into which a walker decomposes the cell.
struct CellLocation {
  Index cell = kNone;
  Index piece = 0;
};

/// Where a walk met a wall or the end of its block. The cursor stays in the last cell.
struct Exit {
  Vec3 point;
  /// The face's unit normal.
  Vec3 outward;
  /// kNone where the walk lost its way inside a broken cell.
  int face;
  /// How far beyond the face a point may still pass as inside the cell.
  double blur = 0;
};

/// What a walk needs to know of a cell beyond its points.
struct CellFrame {
  Vec3 centre;
  /// The cell's length: negative for an inverted solid, and zero for a degenerate cell.
  double signedLength;
};

/// Says which cell, if any, a walk may enter through a face.
struct FaceNeighbours {
  AdjacencyView adjacency;
  ContactsView contacts;

  /// Null for a face inside a block, or on a seam.
  GYRE_FN const Contact* BoundaryAt(Index c, int f) const {
    const Index contact = contacts.AreAllSeams() ? kNone : contacts.Find(c, f);
    return contact == kNone || contacts.all[contact].IsSeam() ? nullptr : &contacts.all[contact];
  }

  GYRE_FN bool IsWall(Index c, int f) const {
    const Contact* boundary = BoundaryAt(c, f);
    return boundary != nullptr && boundary->IsClosed();
  }

  GYRE_FN Index Behind(const MeshView& mesh, Index c, int f) const {
    if (BoundaryAt(c, f) != nullptr) {
      return kNone;
    }
    return c < mesh.listedCellCount ? adjacency.table[c][f] : FindGridNeighbour(mesh, c, f);
  }
};

/// How far outside a cell of this size a point still counts as inside.
GYRE_FN double RoundingAt(const Vec3& position, double size) {
  return 1e-13 * size + 1e-15 * MaxAbs(position);
}

/// A walk through more simplices than this counts as lost, so that every walk ends.
constexpr int kMaxWalkSteps = 1 << 20;

/// Tracks how far along its segment a walk has come. Points are given by their unnormalised barycentric
/// coordinates in the current simplex.
template <class Real = double>
class SegmentProgress {
public:
  /// The side through which the segment leaves first. Ties are broken pseudo-randomly, so that a walk through
  /// a vertex cannot circle it for ever.
  template <int N>
  GYRE_FN int FirstSideCrossed(const Vec<N, Real>& from, const Vec<N, Real>& to, Real slack) {
    const bool lastWins = (Scramble(stalls_) >> 20 & 1) != 0;
    int side = kNone;
    Real above = 2;
    Real span = 1;
    GYRE_UNROLL
    for (int k = 0; k < N; ++k) {
      const Real height = Max<Real>(from[k], 0);
      const Real lead = height * span - above * (height - to[k]);
      if (to[k] < -slack && (lead < 0 || (lead == 0 && lastWins))) {
        side = k;
        above = height;
        span = height - to[k];
      }
    }
    const Real crossing = above / span;
    stalls_ = crossing > fraction_ + kLeastProgress ? 0 : stalls_ + 1;
    fraction_ = Max(fraction_, Min<Real>(crossing, 1));
    return side;
  }

  /// Only among tetrahedra that overlap does a walk return to the one before. Few ever get out again.
  GYRE_FN void TurnBack() { stalls_ += kMaxStalls / 16; }
  GYRE_FN bool IsLost() const { return stalls_ > kMaxStalls; }
  GYRE_FN Vec3 PointOn(const Vec3& from, const Vec3& to) const { return from + (to - from) * fraction_; }

private:
  static constexpr int kMaxStalls = 256;
  static constexpr Real kLeastProgress = 1e-12;
  Real fraction_ = 0;
  int stalls_ = 0;
};

template <int N, class Real>
GYRE_FN Real MinCoordinate(const Vec<N, Real>& barycentric) {
  Real lowest = barycentric[0];
  GYRE_UNROLL
  for (int k = 1; k < N; ++k) {
    lowest = Min(lowest, barycentric[k]);
  }
  return lowest;
}

template <int N, class Real>
GYRE_FN Real SumOf(const Vec<N, Real>& barycentric) {
  Real sum = barycentric[0];
  GYRE_UNROLL
  for (int k = 1; k < N; ++k) {
    sum += barycentric[k];
  }
  return sum;
}

/// Normalises barycentric coordinates. Negative ones are clamped, which moves a point outside into the
/// simplex.
template <int N, class Real>
GYRE_FN Vec<N, Real> WeightsFrom(Vec<N, Real> barycentric) {
  GYRE_UNROLL
  for (int k = 0; k < N; ++k) {
    barycentric[k] = Max<Real>(barycentric[k], 0);
  }
  if (!(SumOf(barycentric) > 0)) {
    barycentric[N - 1] = 1;
  }
  return barycentric / SumOf(barycentric);
}

/// The result of point location.
struct Found {
  /// The point sought, moved into the cell if it lay just outside.
  Vec3 point{};
  /// How far the point was moved.
  double miss = kInfinity;
  double cellLength = 0;
  CellLocation where;

  GYRE_HOST_FN bool Exists() const { return where.cell != kNone; }

  /// Of the cells that share a point the smallest wins, whatever their numbers and ranks.
  GYRE_HOST_FN bool Beats(const Found& other) const {
    return miss < other.miss || (miss == other.miss && cellLength < other.cellLength);
  }
};

/// How far outside a cell a point may lie: beyond its faces (`beside`), and off a 2D cell's plane (`above`).
struct LocateTolerance {
  double beside;
  double above;
  /// How fast `beside` grows with the height, for a point above a convex crease.
  double slope;

  /// `foot` is the point's projection onto the cell's plane, and `inside` the nearest point in the cell.
  GYRE_FN Found Accept(const Vec3& point, const Vec3& foot, const Vec3& inside, CellLocation where,
                       double length) const {
    const double rounding = 4 * RoundingAt(point, length);
    const double height = Norm(point - foot);
    const double gap = Norm(foot - inside);
    if (!(height <= above + rounding && gap <= beside + rounding + slope * height)) {
      return {};
    }
    return height + gap <= rounding ? Found{point, 0, length, where}
                                    : Found{inside, height + gap, length, where};
  }
};

/// The tables that the solid and surface walkers read.
struct WalkContext {
  MeshView mesh;
  FaceNeighbours faceNeighbours;
  /// Empty if all cells are tetrahedra.
  Span<const CellFrame> frames;
  /// SimplexPoints::marks, which may be empty.
  Span<const std::uint8_t> simplexPoints;
  const HighOrderView* highOrder;

  /// Calls visit(point, weight) for a cell that is no linear simplex. forEachInPiece(visit) gives the weights
  /// that are linear in the cell's pieces. Those apply at a simplex point, and shape functions at the other
  /// corners. In between the two are blended, so that the result is continuous across faces. `offsetOf` and
  /// `lift` are as in FindInCube().
  template <class Real, class OffsetOf, class ForEachInPiece, class Visit>
  GYRE_FN void ForEachBlendedWeight(const Cell& cell, const OffsetOf& offsetOf, const Vec<3, Real>& lift,
                                    const ForEachInPiece& forEachInPiece, const Visit& visit) const {
    Real share = 1;
    if (HasShapeFunctions(cell.shape)) {
      int marked = 0;
      ForEachUnrolled<8>(simplexPoints.Empty() ? 0 : cell.CornerCount(),
                         [&](int k) { marked += simplexPoints[cell[k]]; });
      share = marked == cell.CornerCount() ? 1 : 0;
      if (marked > 0 && share == 0) {
        forEachInPiece([&](Index p, Real weight) { share += simplexPoints[p] * weight; });
      }
      const auto visitRest = [&](Index p, Real weight) { visit(p, weight * (1 - share)); };
      share = share < 1 && VisitShapeFunctions(cell, offsetOf, lift, visitRest) ? share : 1;
    }
    if (share > 0) {
      forEachInPiece([&](Index p, Real weight) { visit(p, weight * share); });
    }
  }
};

} // namespace gyre::GYRE_BACKEND
