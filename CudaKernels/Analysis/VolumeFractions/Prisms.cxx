// A vertical decomposition. Where a surface is a graph over its mean plane, the prisms through its triangles
// tile the cell, and one plane divides each. They do not depend on each other, as the pieces of a binary
// space partition do, so the work is linear in the triangles and a GPU's threads stay together.
#include "Analysis/VolumeFractions/Prisms.h"

#include "Analysis/VolumeFractions/CellHull.h"
#include "Mesh/Cells/CellParts.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A few planes cut a cell as fast as prisms do.
constexpr Index kMinTriangles = 3;
/// One thread surveys a cell's column, where bisection would share a more crowded cell among many.
constexpr Index kMaxTriangles = 4096;
/// The cosine of the steepest slope of a sheet.
constexpr double kMinUprightness = 0.5;
/// The cell's larger part is found by difference, and would lose its digits below this share.
constexpr double kMinRemainder = 1e-3;
constexpr int kCostOfPrisms = 64;

/// A box around the surface in a cell. Its third axis is the surface's mean normal, and it spans the cell in
/// the others. If all triangles that touch it face upwards and keep clear of its top and bottom, each upright
/// line meets as many of them as the winding number falls from bottom to top.
struct Column {
  Mat3 axes;
  Box box;
  /// 1 if the smaller part of the cell seems to lie below the surface, and -1 if above.
  double sense;
  /// kNone where the surface is no single sheet.
  Index solid;
  Index fillsBelow;

  /// The height of the bands at the top and the bottom that must be clear.
  GYRE_FN double Clearance() const { return (box.high[2] - box.low[2]) / 16; }

  GYRE_FN Box TurnedBoxOf(const Triangle& triangle, const Vec3& origin) const {
    return BoxAround(
        {{axes * (triangle[0] - origin), axes * (triangle[1] - origin), axes * (triangle[2] - origin)}});
  }

  GYRE_FN Box Bounds(const Vec3& origin) const {
    const Vec3 half = (box.high - box.low) * 0.501;
    const Vec3 reach = Abs(axes[0]) * half[0] + Abs(axes[1]) * half[1] + Abs(axes[2]) * half[2];
    const Vec3 middle = Transposed(axes) * ((box.low + box.high) * 0.5);
    return {origin + (middle - reach), origin + (middle + reach)};
  }

  /// Plane 0 is the triangle's, and the others are upright through its edges. Two triangles get the same bits
  /// for the edge that they share.
  GYRE_FN Plane SideOfPrism(const Triangle& triangle, const Vec3& origin, int side) const {
    if (side == 0) {
      const Vec3 normal = Normalized(NormalOf(triangle)) * sense;
      return {normal, Dot(normal, triangle[0] - origin)};
    }
    const Vec3& from = triangle[side - 1];
    const Vec3& to = triangle[side % 3];
    const Vec3 normal = Normalized(Cross(to - from, axes[2]));
    return {normal, Dot(normal, ((from - origin) + (to - origin)) * 0.5)};
  }
};

struct Prism {
  Index mixed;
  Index triangle;
};

GYRE_FN Column ColumnAround(const MeshView& mesh, const SceneView& scene, const MixedCell& cell,
                            Span<const Index> items) {
  // The column's room above and below the cell's own triangles, as a share of the cell's extent.
  constexpr double kHeadroom = 0.25;
  Column column{{}, {}, 1, kNone, 0};
  if (mesh.dimension < 3 || items.Count() < kMinTriangles || items.Count() > kMaxTriangles ||
      scene.owners[items[0]] != scene.owners[items[items.Count() - 1]]) {
    return column;
  }
  Vec3 normal{};
  for (const Index item : items) {
    normal += NormalOf(scene.triangles[item]);
  }
  const Vec3 up = Normalized(normal);
  const Vec3 across = Perpendicular(up);
  column.axes = {{across, Cross(up, across), up}};
  Box ofTriangles;
  for (const Index item : items) {
    ofTriangles += column.TurnedBoxOf(scene.triangles[item], cell.origin);
  }
  const double low = ofTriangles.low[2];
  const double high = ofTriangles.high[2];
  if (!(SquaredNorm(up) > 0.5 && high - low < cell.extent)) {
    return column;
  }
  const Cell corners = mesh.CellAt(cell.cell);
  for (int k = 0; k < corners.CornerCount(); ++k) {
    column.box += Box::Around(column.axes * (mesh.Position(corners[k]) - cell.origin));
  }
  column.sense = low + high < 0 ? 1 : -1;
  column.box.low[2] = low - kHeadroom * cell.extent;
  column.box.high[2] = high + kHeadroom * cell.extent;

  const Solid& solid = scene.SolidOf(items[0]);
  const auto windingAt = [&](double height) { return scene.WindingAround(solid, cell.origin + up * height); };
  const int below = windingAt(column.box.low[2] + column.Clearance() / 2);
  const int above = windingAt(column.box.high[2] - column.Clearance() / 2);
  // Inside another part of the same solid, the sheet divides nothing. That is rare.
  column.solid = below == above + 1 && below * above == 0 ? scene.owners[items[0]] : kNone;
  column.fillsBelow = solid.Fills(below != 0) ? 1 : 0;
  return column;
}

/// Lists the prisms that may hold some of each cell's smaller part, in kSharesOfLeaf lists for each cell.
/// Marks the cells in whose column the surface is no graph.
Lists<Prism> ListPrisms(const MeshView& mesh, const SceneView& scene, Span<const MixedCell> mixed,
                        Span<const Column> columns, Span<Index> isLeft) {
  const auto list = GYRE_LAMBDA(Index share, Emit<Prism> & emit) {
    const Index i = share / kSharesOfLeaf;
    const Column column = columns[i];
    if (column.solid == kNone) {
      AtomicStore(isLeft[i], 1);
      return;
    }
    CellHull cell(mesh, mixed[i].cell);
    const ConvexHull hull = cell.Get();
    scene.ForEachItemNear(scene.solids[column.solid], column.Bounds(cell.origin), share, [&](Index item) {
      const Triangle triangle = scene.triangles[item];
      const Box box = column.TurnedBoxOf(triangle, cell.origin);
      if (!box.Overlaps(column.box)) {
        return;
      }
      const Plane plane = column.SideOfPrism(triangle, cell.origin, 0);
      if (!(Dot(plane.normal, column.axes[2]) * column.sense > kMinUprightness &&
            box.low[2] > column.box.low[2] + column.Clearance() &&
            box.high[2] < column.box.high[2] - column.Clearance())) {
        AtomicStore(isLeft[i], 1);
        return;
      }
      bool meets = hull.SideOf(plane, triangle) != Side::Outside;
      GYRE_UNROLL
      for (int side = 1; side < 4; ++side) {
        meets = meets &&
                hull.SideOf(column.SideOfPrism(triangle, cell.origin, side), -hull.Slack()) != Side::Outside;
      }
      if (meets) {
        emit({i, item});
      }
    });
  };
  return Expand<Prism, kCostOfPrisms>("list prisms",
                                      CheckedIndex(1.0 * kSharesOfLeaf * mixed.Count(), "mixed cells"), list);
}

GYRE_COLD_FN Mass MeasureWithin(const MeshView& mesh, const MixedCell& cell, Span<const Plane> planes) {
  Mass mass{};
  Polytope piece;
  CellPart part;
  for (CellParts parts(mesh, mesh.CellAt(cell.cell), cell.origin, false); parts.Next(part);) {
    piece.Reset(part.corners, part.count);
    for (const Plane& plane : planes) {
      piece.Clip(plane);
    }
    mass += piece.Measure() * part.sign;
  }
  return mass;
}

} // namespace

Buffer<Index> IntegrateByPrisms(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                                MomentSums sums) {
  const Span<const MixedCell> mixed = cells.mixed.Read();
  const ListsView<Index> items = cells.items.Read();
  const Buffer<Column> columnBuffer = Tabulate<Column>(
      "find columns", mixed.Count(),
      GYRE_LAMBDA(Index i) { return ColumnAround(mesh, scene, mixed[i], items[i]); });
  const Span<const Column> columns = columnBuffer.Read();
  Buffer<Index> leftBuffer = Buffer<Index>::Zeros(mixed.Size());
  const Span<Index> isLeft = leftBuffer.Write();
  const Lists<Prism> prismLists = ListPrisms(mesh, scene, mixed, columns, isLeft);
  const ListsView<Prism> prisms = prismLists.Read();

  Buffer<Mass> massBuffer(prisms.items.Size());
  const Span<Mass> masses = massBuffer.Write();
  ForEachLong(
      "clip prisms", masses.Count(), kCostOfPrisms, GYRE_LAMBDA(Index p) {
        const Index i = prisms.items[p].mixed;
        if (isLeft[i] != 0) {
          return;
        }
        Plane sides[4];
        GYRE_UNROLL
        for (int side = 0; side < 4; ++side) {
          sides[side] =
              columns[i].SideOfPrism(scene.triangles[prisms.items[p].triangle], mixed[i].origin, side);
        }
        masses[p] = MeasureWithin(mesh, mixed[i], {sides, 4});
      });
  ForEachLong(
      "sum prisms", mixed.Count(), kCostOfPrisms, GYRE_LAMBDA(Index i) {
        if (isLeft[i] != 0) {
          return;
        }
        const MixedCell& cell = mixed[i];
        Mass smaller{};
        const Index share = kSharesOfLeaf * i;
        for (Index p = prisms.offsets[share]; p < prisms.offsets[share + kSharesOfLeaf]; ++p) {
          smaller += masses[p];
        }
        const Mass whole = MeasureWithin(mesh, cell, {});
        if (!((whole.size - smaller.size) / whole.size > kMinRemainder)) {
          isLeft[i] = 1;
          return;
        }
        const bool fillsSmaller = (columns[i].fillsBelow != 0) == (columns[i].sense > 0);
        sums.Add(i, cell, scene.MaterialOf(fillsSmaller ? columns[i].solid : cell.background), smaller);
        sums.Add(i, cell, scene.MaterialOf(fillsSmaller ? cell.background : columns[i].solid),
                 whole - smaller);
      });
  return Select(
      "list cells without a sheet", mixed.Count(), GYRE_LAMBDA(Index i) { return isLeft[i] != 0; });
}

} // namespace gyre::GYRE_BACKEND
