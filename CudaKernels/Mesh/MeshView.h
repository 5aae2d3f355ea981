#pragma once

#include "Core/Exec/Primitives/Scatter.h"
#include "Core/Math/Vec.h"
#include "Mesh/Cells/Cell.h"
#include "Mesh/MeshInput.h"

namespace gyre::GYRE_BACKEND {

enum class Role : std::uint8_t {
  /// Part of the mesh. Only these cells are linked, and enter stencils.
  Mesh,
  /// A cell of one dimension less than the mesh. Its patch gives the kind of the faces that it covers.
  Boundary,
  /// Takes its results from another cell: a ghost whose owner exists, a zone's cell, a piece of a polyhedron,
  /// or a cell of still lower dimension.
  Copy,
  Blank,
};

/// A point's or cell's place in a structured block.
struct GridPlace {
  const GridBlock* grid;
  Index at[3];
};

/// The last entry whose key is at most `value`.
template <class T, class KeyOf>
GYRE_FN const T& LastAtOrBefore(Span<const T> sorted, Index value, const KeyOf& keyOf) {
  Index low = 0;
  for (Index high = sorted.Count(); high - low > 1;) {
    const Index middle = low + (high - low) / 2;
    (keyOf(sorted[middle]) <= value ? low : high) = middle;
  }
  return sorted[low];
}

/// All blocks of a rank behind one numbering, as kernels see them. MeshInput.h gives the order.
struct MeshView {
  int dimension = kNone;
  Index pointCount = 0;
  Index cellCount = 0;
  Index listedPointCount = 0;
  Index listedCellCount = 0;
  Index storedCellCount = 0;
  double roundoff = 0;
  /// The relative rounding error of the coordinates. It is that of single precision also for doubles that
  /// were widened from floats.
  double sourceRoundoff = 0;

  Span<const Vec3> points;
  Span<const Index> connectivity;
  /// The offsets and shapes are empty if all listed cells have one shape and size.
  Span<const Index> offsets;
  Span<const Shape> shapes;
  Shape uniformShape = Shape::Empty;
  int uniformSize = 0;
  ListsView<Index> polyhedronFaces;
  /// The large polyhedra and their tables are empty if the mesh has none.
  Span<const LargePolyhedron> largePolyhedra;
  Span<const Index> largeOfCell;

  Span<const GridBlock> grids;
  Span<const double> axes;

  /// Empty when every cell is Role::Mesh.
  Span<const Role> roles;
  /// The Role::Mesh cells around each listed point, ascending; a cell that repeats the point repeats.
  ListsView<Index> links;
  Span<const Word> reach;

  /// For a Scatter() from the listed cells to their points.
  ScatterPlan CellsToPoints() const {
    const int cost = uniformShape == Shape::Tetrahedron ? 1 : (polyhedronFaces.Empty() ? 8 : 32);
    return {Zones(listedPointCount), listedCellCount, reach, cost};
  }

  GYRE_FN Role RoleOf(Index c) const { return roles.Empty() ? Role::Mesh : roles[c]; }
  GYRE_FN bool IsMesh(Index c) const { return RoleOf(c) == Role::Mesh; }

  GYRE_FN GridPlace PlaceOfPoint(Index p) const {
    const GridBlock& grid = LastAtOrBefore(grids, p, [](const GridBlock& block) { return block.firstPoint; });
    return Unravel(grid, p - grid.firstPoint, grid.points);
  }

  GYRE_FN GridPlace PlaceOfCell(Index c) const {
    const GridBlock& grid = LastAtOrBefore(grids, c, [](const GridBlock& block) { return block.firstCell; });
    return Unravel(grid, c - grid.firstCell, grid.cells);
  }

  /// For grids without stored points.
  GYRE_FN double AxisCoordinate(const GridBlock& grid, int axis, Index i) const {
    return axes[grid.axisStart[axis] + i];
  }

  GYRE_FN static Vec3 AxisDirection(const GridBlock& grid, int axis) {
    return {grid.direction[axis][0], grid.direction[axis][1], grid.direction[axis][2]};
  }

  GYRE_FN Vec3 Position(Index p) const { return p < points.Count() ? points[p] : ImplicitPosition(p); }

  GYRE_FN Shape ListedShapeOf(Index c) const { return offsets.Empty() ? uniformShape : shapes[c]; }

  GYRE_FN Span<const Index> ListedPointsOf(Index c) const {
    return offsets.Empty() ? connectivity.Slice(static_cast<std::size_t>(c) * uniformSize, uniformSize)
                           : connectivity.Slice(offsets[c], offsets[c + 1] - offsets[c]);
  }

  GYRE_FN Cell CellAt(Index c) const {
    if (c >= listedCellCount) {
      return GridCell(c);
    }
    const Span<const Index> ids = ListedPointsOf(c);
    Cell cell{ListedShapeOf(c), ids.Count(), ids.Data()};
    if (cell.shape >= Shape::Polyhedron) {
      cell.hubs = cell.shape == Shape::HubPolyhedron ? 1 : 0;
      cell.shape = Shape::Polyhedron;
      cell.faces = polyhedronFaces[c].Data();
      cell.large = largeOfCell.Empty() || largeOfCell[c] == kNone ? nullptr : &largePolyhedra[largeOfCell[c]];
    }
    return cell;
  }

  /// Calls visit(c) for the Role::Mesh cells of this block that use the point, ascending.
  template <class Visit>
  GYRE_FN void ForEachCellAround(Index p, const Visit& visit) const {
    Index gridCells[8];
    const Span<const Index> around = p < listedPointCount ? links[p] : GridCellsAround(p, gridCells);
    for (const Index c : around) {
      visit(c);
    }
  }

  /// kNone for a point that is not part of the mesh.
  GYRE_FN Index FirstCellAround(Index p) const {
    Index first = kNone;
    ForEachCellAround(p, [&](Index c) { first = first == kNone ? c : first; });
    return first;
  }

private:
  GYRE_FN static GridPlace Unravel(const GridBlock& grid, Index local, const Index (&extent)[3]) {
    const Index row = local / extent[0];
    const Index layer = row / extent[1];
    return {&grid, {local - row * extent[0], row - layer * extent[1], layer}};
  }

  GYRE_COLD_FN Vec3 ImplicitPosition(Index p) const {
    const GridPlace place = PlaceOfPoint(p);
    const GridBlock& grid = *place.grid;
    Vec3 offset{};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      offset += AxisDirection(grid, axis) * AxisCoordinate(grid, axis, place.at[axis]);
    }
    return Vec3{grid.origin[0], grid.origin[1], grid.origin[2]} + offset;
  }

  GYRE_FN Cell GridCell(Index c) const {
    const GridPlace place = PlaceOfCell(c);
    const GridBlock& grid = *place.grid;
    Cell cell;
    cell.shape = grid.dimension >= 2 ? (grid.dimension == 3 ? Shape::Hexahedron : Shape::Quad)
                                     : (grid.dimension == 1 ? Shape::Segment : Shape::Vertices);
    cell.size = 1 << grid.dimension;
    cell.gridRow = grid.points[0];
    cell.gridLayer = grid.points[0] * grid.points[1];
    cell.gridFirst =
        grid.firstPoint + place.at[0] + place.at[1] * cell.gridRow + place.at[2] * cell.gridLayer;
    return cell;
  }

  GYRE_FN Span<const Index> GridCellsAround(Index p, Index (&cells)[8]) const {
    const GridPlace place = PlaceOfPoint(p);
    const GridBlock& grid = *place.grid;
    std::size_t count = 0;
    for (Index k = Max(place.at[2] - 1, 0); k <= Min(place.at[2], grid.cells[2] - 1); ++k) {
      for (Index j = Max(place.at[1] - 1, 0); j <= Min(place.at[1], grid.cells[1] - 1); ++j) {
        for (Index i = Max(place.at[0] - 1, 0); i <= Min(place.at[0], grid.cells[0] - 1); ++i) {
          const Index c = grid.firstCell + i + grid.cells[0] * (j + grid.cells[1] * k);
          if (IsMesh(c)) {
            cells[count++] = c;
          }
        }
      }
    }
    return {cells, count};
  }
};

/// The base of what DeviceMesh::Derived() can make from a view without `links`.
struct NeedsNoLinks {};

} // namespace gyre::GYRE_BACKEND
