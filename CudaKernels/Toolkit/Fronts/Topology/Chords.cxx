#include "Toolkit/Fronts/Topology/Chords.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The axis of the line on which a point lies, or kNone.
GYRE_FN int AxisOfLineAt(const Grid& grid, const Vec3& point) {
  const Vec3 offset = point - grid.Position(grid.CellAt(point));
  const int freeAxes = int{offset[0] != 0} + int{offset[1] != 0} + int{offset[2] != 0};
  return freeAxes != 1 ? kNone : (offset[0] != 0 ? 0 : (offset[1] != 0 ? 1 : 2));
}

/// The points on the grid's edges, edge by edge, and in order along each.
Sorted<Index> ListPointsOnEdges(const TriangleMeshView& mesh, const ComponentsView& components,
                                const Grid& grid) {
  constexpr int kShareBits = 44;
  const Buffer<Index> listed = Select(
      "list points on lines", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        return mesh.spokes[p] != kNone && components.IsClosedAt(p) &&
               AxisOfLineAt(grid, mesh.points[p]) != kNone;
      });
  const auto shareOf = GYRE_LAMBDA(Index p) {
    const double share = MaxAbs(mesh.points[p] - grid.Position(grid.CellAt(mesh.points[p]))) / grid.Spacing();
    return static_cast<std::uint64_t>(std::ldexp(share, kShareBits - 1));
  };
  const auto edgeOf = GYRE_LAMBDA(Index p) {
    return grid.EdgeKey(grid.CellAt(mesh.points[p]), AxisOfLineAt(grid, mesh.points[p]));
  };
  return SortBy(SortBy(listed.Read(), kShareBits, shareOf).items.Read(), grid.EdgeKeyBits(), edgeOf);
}

struct FaceContours {
  GridRegion region;
  GridCrossingsView crossings;
  Span<const Vec3> points;
  Span<const std::uint64_t> edges;
  Span<const Index> edgePoints;

  /// The points that stay on a grid edge. An edge on the region's boundary keeps all, since the front outside
  /// still uses them. An inner edge keeps one if just one of its ends is inside the front, and otherwise
  /// none.
  GYRE_FN KeyRun KeptOn(const Node& node, int axis) const {
    KeyRun run(edges, region.grid.EdgeKey(node, axis));
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    if (run.count == 0 || !(region.Has(node) && region.Has(Moved(node, u, -1)) &&
                            region.Has(Moved(node, v, -1)) && region.Has(Moved(Moved(node, u, -1), v, -1)))) {
      return run;
    }
    const int start = crossings.DepthAt(node);
    const int end = crossings.DepthAt(Moved(node, axis, 1));
    // Keep the point next to an end that is not tangled.
    const bool takesFirst = start == 0 || (start == 1 && end != 0);
    run.first += takesFirst ? 0 : run.count - 1;
    run.count = (start > 0) != (end > 0) ? 1 : 0;
    return run;
  }

  /// Going round a face, the points lead in and out by turns. Each is joined to a neighbour, and of the two
  /// ways to pair them the shorter is taken.
  GYRE_FN void Draw(const Node& cell, int axis, Emit<Chord>& emit) const {
    const Node corner = Moved(cell, axis, 1);
    if (!region.Has(corner)) {
      return;
    }
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const KeyRun runs[4] = {KeptOn(corner, u), KeptOn(Moved(corner, u, 1), v), KeptOn(Moved(corner, v, 1), u),
                            KeptOn(corner, v)};
    const Index count = runs[0].count + runs[1].count + runs[2].count + runs[3].count;
    const auto pointAt = [&](Index i) {
      int k = 0;
      for (i %= count; i >= runs[k].count; ++k) {
        i -= runs[k].count;
      }
      return edgePoints[runs[k].first + (k < 2 ? i : runs[k].count - 1 - i)];
    };
    double excess = 0;
    for (Index i = 0; i < count; ++i) {
      excess += Norm(points[pointAt(i + 1)] - points[pointAt(i)]) * (i % 2 == 0 ? 1 : -1);
    }
    const bool startsInside = count > 0 && crossings.DepthAt(corner) > 0;
    const Grid& grid = region.grid;
    const Vec3 centre = (grid.Position(corner) + grid.Position(Moved(Moved(corner, u, 1), v, 1))) * 0.5;
    for (Index i = excess > 0 ? 1 : 0; i < count; i += 2) {
      const bool enters = (i % 2 == 0) != startsInside;
      const Index from = pointAt(enters ? i : i + 1);
      const Index to = pointAt(enters ? i + 1 : i);
      Vec3 middle = (points[from] + points[to]) * 0.5;
      if (points[from][u] == points[to][u] || points[from][v] == points[to][v]) {
        // The edge of a thin sheet is rounded off.
        middle += (centre - middle) * (0.5 * Norm(points[to] - points[from]) / grid.Spacing());
      }
      if (from != to) {
        emit({middle, grid.KeyOf(cell), grid.KeyOf(corner), from, to});
      }
    }
  }
};

} // namespace

Buffer<Chord> DrawChords(const TriangleMeshView& mesh, const ComponentsView& components,
                         const GridCrossingsView& crossings, const GridRegion& region) {
  const Sorted<Index> edgePoints = ListPointsOnEdges(mesh, components, region.grid);
  const FaceContours faces{region, crossings, mesh.points, edgePoints.keys.Read(), edgePoints.items.Read()};
  const auto draw = GYRE_LAMBDA(Index i, Emit<Chord> & emit) {
    faces.Draw(faces.region.grid.NodeOf(faces.region.keys[i / 3]), i % 3, emit);
  };
  return Expand<Chord>("draw chords", CheckedIndex(3.0 * region.keys.Count(), "grid faces"), draw).items;
}

} // namespace gyre::GYRE_BACKEND
