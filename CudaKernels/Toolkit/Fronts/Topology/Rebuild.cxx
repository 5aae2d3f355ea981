// The reconstruction step of the locally grid-based method. The front is first cut along the grid's planes,
// so that each triangle near the region lies in one cell. The triangles in the region are removed. In each of
// its cells, the edges that they leave open and new chords across the inner faces form loops, and each loop
// is filled by a fan.
#include "Toolkit/Fronts/Topology/Rebuild.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Toolkit/Fronts/Remesh/EdgeEditor.h"
#include "Toolkit/Fronts/Topology/Chords.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Splits the edges near the region where they cross the grid's planes along one axis.
struct CutRule {
  static constexpr EdgeOperation kOperation = EdgeOperation::Split;
  GridRegion region;
  int axis;

  GYRE_FN bool IsCandidate(const EditContext& context, Index halfEdge) const {
    const TriangleMeshView& mesh = context.mesh;
    const double from = mesh.points[mesh.From(halfEdge)][axis];
    const double to = mesh.points[mesh.To(halfEdge)][axis];
    return PlaneAfter(Min(from, to)) < Max(from, to) &&
           (Reaches(mesh.TriangleAt(halfEdge)) ||
            (mesh.twins[halfEdge] != kNone && Reaches(mesh.TriangleAt(mesh.twins[halfEdge]))));
  }

  GYRE_FN EditProposal Propose(const EditContext& context, Index halfEdge) const {
    const double from = context.mesh.points[context.mesh.From(halfEdge)][axis];
    const double to = context.mesh.points[context.mesh.To(halfEdge)][axis];
    return {0, static_cast<float>((PlaneAfter(Min(from, to)) - from) / (to - from))};
  }

  /// A coordinate that both ends share is kept exactly, so that a point stays on the planes of earlier cuts.
  GYRE_FN Vec3 Place(const EditContext& context, Index halfEdge, double /*share*/,
                     PlacingGang /*gang*/) const {
    const Vec3 from = context.mesh.points[context.mesh.From(halfEdge)];
    const Vec3 to = context.mesh.points[context.mesh.To(halfEdge)];
    const double plane = PlaneAfter(Min(from[axis], to[axis]));
    Vec3 place = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
    place[axis] = plane;
    return place;
  }

private:
  GYRE_FN double PlaneAfter(double x) const { return region.grid.Plane(axis, region.grid.Slab(axis, x) + 1); }

  GYRE_FN bool Reaches(const Triangle& triangle) const {
    const Box box = BoxAround(triangle);
    const Node low = region.grid.CellAt(box.low);
    Node cell;
    for (cell[2] = low[2]; region.grid.Plane(2, cell[2]) < box.high[2] || cell[2] == low[2]; ++cell[2]) {
      for (cell[1] = low[1]; region.grid.Plane(1, cell[1]) < box.high[1] || cell[1] == low[1]; ++cell[1]) {
        for (cell[0] = low[0]; region.grid.Plane(0, cell[0]) < box.high[0] || cell[0] == low[0]; ++cell[0]) {
          if (region.Has(cell)) {
            return true;
          }
        }
      }
    }
    return false;
  }
};

void CutAlongPlanes(FrontMesh& front, const GridRegion& region, Index maxTriangles) {
  for (int axis = 0; axis < 3; ++axis) {
    EdgeEditor(front, {}, maxTriangles).Apply(CutRule{region, axis});
  }
}

/// A directed edge of a loop in a cell of the grid.
struct LoopEdge {
  std::uint64_t cell;
  Index from;
  Index to;
};

GYRE_FN Node CellOf(const Grid& grid, const Triangle& triangle) {
  return grid.CellAt(BoxAround(triangle).low);
}

/// 1 for each triangle that stays.
Buffer<std::uint8_t> MarkKept(const TriangleMeshView& mesh, const ComponentsView& components,
                              const GridRegion& region) {
  return Tabulate<std::uint8_t>(
      "mark kept triangles", mesh.TriangleCount(), GYRE_LAMBDA(Index t) {
        const Index p = mesh.From(3 * t);
        return p != kNone &&
               !(components.IsClosedAt(p) && region.Has(CellOf(region.grid, mesh.TriangleAt(3 * t))));
      });
}

/// Each chord gets a middle point, so that two between the same ends are still different edges.
Buffer<LoopEdge> ListLoopEdges(FrontMesh& front, Span<const std::uint8_t> isKept, Span<const Chord> chords,
                               const Grid& grid) {
  const Index firstMiddle = front.surface.pointCount;
  front.Grow(chords.Count(), 0);
  const TriangleMeshView mesh = front.View();
  const PointAttributesView attributes = front.PointAttributes();
  const Index triangleCount = mesh.TriangleCount();
  const auto list = GYRE_LAMBDA(Index i, Emit<LoopEdge> & emit) {
    if (i >= triangleCount) {
      const Chord& chord = chords[i - triangleCount];
      const Index middle = firstMiddle + i - triangleCount;
      mesh.points[middle] = chord.middle;
      mesh.spokes[middle] = kNone;
      attributes.Blend(middle, chord.from, chord.to, 0.5);
      emit({chord.lowerCell, chord.from, middle});
      emit({chord.lowerCell, middle, chord.to});
      emit({chord.upperCell, chord.to, middle});
      emit({chord.upperCell, middle, chord.from});
    } else if (isKept[i] == 0 && mesh.From(3 * i) != kNone) {
      for (Index halfEdge = 3 * i; halfEdge < 3 * i + 3; ++halfEdge) {
        if (isKept[mesh.twins[halfEdge] / 3] != 0) {
          emit({grid.KeyOf(CellOf(grid, mesh.TriangleAt(halfEdge))), mesh.From(halfEdge), mesh.To(halfEdge)});
        }
      }
    }
  };
  return Expand<LoopEdge>("list loop edges", triangleCount + chords.Count(), list).items;
}

/// The edges of each loop, listed under the first of them.
Lists<Index> FindLoops(Span<const LoopEdge> edges, Index pointCount) {
  const Lists<Index> lists = GroupByKey(
      "list loop edges at points", pointCount, edges.Count(),
      GYRE_LAMBDA(Index i, const EmitKey& emit) { emit(edges[i].from); });
  const ListsView<Index> leaving = lists.Read();
  const auto joinNext = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    for (const Index next : leaving[edges[i].to]) {
      if (edges[next].cell == edges[i].cell) {
        sets.Join(i, next);
      }
    }
  };
  const Buffer<Index> rootBuffer = ConnectedRoots("find loops", edges.Count(), edges.Count(), joinNext);
  const Span<const Index> roots = rootBuffer.Read();
  return GroupByKey(
      "list loops", edges.Count(), edges.Count(),
      GYRE_LAMBDA(Index i, const EmitKey& emit) { emit(roots[i]); });
}

/// The kept triangles, and for each loop a fan about a new point at the mean of its corners.
Buffer<Corners> FillLoops(FrontMesh& front, Span<const std::uint8_t> isKept, Span<const LoopEdge> edges) {
  const Index firstHub = front.surface.pointCount;
  const Lists<Index> lists = FindLoops(edges, firstHub);
  const ListsView<Index> loops = lists.Read();
  front.Grow(edges.Count(), 0);
  const TriangleMeshView mesh = front.View();
  const PointAttributesView attributes = front.PointAttributes();
  const Index triangleCount = mesh.TriangleCount();
  const auto list = GYRE_LAMBDA(Index i, Emit<Corners> & emit) {
    if (i < triangleCount) {
      if (isKept[i] != 0) {
        emit({mesh.From(3 * i), mesh.To(3 * i), mesh.Apex(3 * i)});
      }
      return;
    }
    const Index hub = firstHub + i - triangleCount;
    int count = 0;
    for (const Index edge : loops[i - triangleCount]) {
      const Index p = edges[edge].from;
      const Index mean = count == 0 ? p : hub;
      const double share = 1.0 / ++count;
      mesh.points[hub] = mesh.points[mean] + (mesh.points[p] - mesh.points[mean]) * share;
      attributes.Blend(hub, mean, p, share);
      emit({p, edges[edge].to, hub});
    }
  };
  return Expand<Corners>("fill loops", triangleCount + edges.Count(), list).items;
}

} // namespace

bool Rebuild(FrontMesh& front, const GridCrossingsView& crossings, const GridRegion& region,
             Index maxTriangles) {
  FrontMesh cut = front.Copy();
  CutAlongPlanes(cut, region, maxTriangles);
  const Index boundaryEdges = CountBoundaryEdges(cut.View());
  const Components connected(cut.View());
  const ComponentsView components(connected);
  const Buffer<std::uint8_t> isKept = MarkKept(cut.View(), components, region);
  const Buffer<Chord> chords = DrawChords(cut.View(), components, crossings, region);
  const Buffer<LoopEdge> edges = ListLoopEdges(cut, isKept.Read(), chords.Read(), region.grid);
  const Buffer<Corners> triangles = FillLoops(cut, isKept.Read(), edges.Read());
  ConnectedMesh rebuilt = Connect(cut.View().points, triangles.Read());
  if (CountBoundaryEdges(rebuilt.mesh.View()) > boundaryEdges) {
    return false;
  }
  front.attributes = PickRows(cut.PointAttributes(), rebuilt.origins.Read());
  front.surface = std::move(rebuilt.mesh);
  return true;
}

} // namespace gyre::GYRE_BACKEND
