// The front is first cut along the grid's planes, so that each triangle near the region lies in one cell.
// Those in the region go. In each of its cells, the edges that they leave open and new chords across the
// inner faces form loops, and each loop is filled by a fan.
#include "Toolkit/Fronts/Topology/Rebuild.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Toolkit/Fronts/Remesh/Editor.h"
#include "Toolkit/Fronts/Topology/Chords.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct CutRule {
  static constexpr Change kChange = Change::Split;
  GridRegion region;
  int axis;

  GYRE_FN bool Wants(const Workpiece& work, Index side) const {
    const TriangleMeshView& mesh = work.mesh;
    const double from = mesh.points[mesh.From(side)][axis];
    const double to = mesh.points[mesh.To(side)][axis];
    return PlaneAfter(Min(from, to)) < Max(from, to) &&
           (Reaches(mesh.TriangleAt(side)) ||
            (mesh.twins[side] != kNone && Reaches(mesh.TriangleAt(mesh.twins[side]))));
  }

  GYRE_FN Verdict Judge(const Workpiece& work, Index side) const {
    const double from = work.mesh.points[work.mesh.From(side)][axis];
    const double to = work.mesh.points[work.mesh.To(side)][axis];
    return {0, static_cast<float>((PlaneAfter(Min(from, to)) - from) / (to - from))};
  }

  /// A coordinate that both ends share is kept exactly, so that a point stays on the planes of earlier cuts.
  GYRE_FN Vec3 Place(const Workpiece& work, Index side, double /*share*/) const {
    const Vec3 from = work.mesh.points[work.mesh.From(side)];
    const Vec3 to = work.mesh.points[work.mesh.To(side)];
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
  Editor editor(front, {}, maxTriangles);
  for (int axis = 0; axis < 3; ++axis) {
    Index seen = 0;
    editor.Apply(CutRule{region, axis}, seen, kMaxIndex);
  }
}

/// A side of a loop.
struct Link {
  std::uint64_t cell;
  Index from;
  Index to;
};

GYRE_FN Node CellOf(const Grid& grid, const Triangle& triangle) {
  return grid.CellAt(BoxAround(triangle).low);
}

/// 1 for each triangle that stays.
Buffer<std::uint8_t> MarkKept(const TriangleMeshView& mesh, const ComponentsView& pieces,
                              const GridRegion& region) {
  return Tabulate<std::uint8_t>(
      "mark kept triangles", mesh.TriangleCount(), GYRE_LAMBDA(Index t) {
        const Index p = mesh.From(3 * t);
        return p != kNone &&
               !(pieces.IsClosedAt(p) && region.Has(CellOf(region.grid, mesh.TriangleAt(3 * t))));
      });
}

/// Each chord gets a middle point, so that two between the same ends are still different edges.
Buffer<Link> ListLinks(FrontMesh& front, Span<const std::uint8_t> isKept, Span<const Chord> chords,
                       const Grid& grid) {
  const Index firstMiddle = front.surface.pointCount;
  front.Grow(chords.Count(), 0);
  const TriangleMeshView mesh = front.View();
  const PointAttributesView attributes = front.PointAttributes();
  const Index triangleCount = mesh.TriangleCount();
  const auto list = GYRE_LAMBDA(Index i, Emit<Link> & emit) {
    if (i >= triangleCount) {
      const Chord& chord = chords[i - triangleCount];
      const Index middle = firstMiddle + i - triangleCount;
      mesh.points[middle] = chord.middle;
      attributes.Blend(middle, chord.from, chord.to, 0.5);
      emit({chord.lowerCell, chord.from, middle});
      emit({chord.lowerCell, middle, chord.to});
      emit({chord.upperCell, chord.to, middle});
      emit({chord.upperCell, middle, chord.from});
    } else if (isKept[i] == 0 && mesh.From(3 * i) != kNone) {
      for (Index side = 3 * i; side < 3 * i + 3; ++side) {
        if (isKept[mesh.twins[side] / 3] != 0) {
          emit({grid.KeyOf(CellOf(grid, mesh.TriangleAt(side))), mesh.From(side), mesh.To(side)});
        }
      }
    }
  };
  return Expand<Link>("list links", triangleCount + chords.Count(), list).items;
}

/// The links of each loop, under the first of them.
Lists<Index> FindLoops(Span<const Link> links, Index pointCount) {
  const Lists<Index> lists = GroupByKey(
      "list links at points", pointCount, links.Count(),
      GYRE_LAMBDA(Index i, const FileUnder& file) { file(links[i].from); });
  const ListsView<Index> leaving = lists.Read();
  const auto joinNext = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    for (const Index next : leaving[links[i].to]) {
      if (links[next].cell == links[i].cell) {
        sets.Join(i, next);
      }
    }
  };
  const Buffer<Index> rootBuffer = ConnectedRoots("find loops", links.Count(), links.Count(), joinNext);
  const Span<const Index> roots = rootBuffer.Read();
  return GroupByKey(
      "list loops", links.Count(), links.Count(),
      GYRE_LAMBDA(Index i, const FileUnder& file) { file(roots[i]); });
}

/// The kept triangles and the fans, whose hubs are new points.
Buffer<Corners> FillLoops(FrontMesh& front, Span<const std::uint8_t> isKept, Span<const Link> links) {
  const Index firstHub = front.surface.pointCount;
  const Lists<Index> lists = FindLoops(links, firstHub);
  const ListsView<Index> loops = lists.Read();
  front.Grow(links.Count(), 0);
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
    for (const Index link : loops[i - triangleCount]) {
      const Index p = links[link].from;
      const Index mean = count == 0 ? p : hub;
      const double share = 1.0 / ++count;
      mesh.points[hub] = mesh.points[mean] + (mesh.points[p] - mesh.points[mean]) * share;
      attributes.Blend(hub, mean, p, share);
      emit({p, links[link].to, hub});
    }
  };
  return Expand<Corners>("fill loops", triangleCount + links.Count(), list).items;
}

} // namespace

bool Rebuild(FrontMesh& front, const GridCrossingsView& crossings, const GridRegion& region,
             Index maxTriangles) {
  FrontMesh cut = front.Copy();
  CutAlongPlanes(cut, region, maxTriangles);
  const Index rimSides = CountRimSides(cut.View());
  const Components components(cut.View());
  const ComponentsView pieces(components);
  const Buffer<std::uint8_t> isKept = MarkKept(cut.View(), pieces, region);
  const Buffer<Chord> chords = DrawChords(cut.View(), pieces, crossings, region);
  const Buffer<Link> links = ListLinks(cut, isKept.Read(), chords.Read(), region.grid);
  const Buffer<Corners> triangles = FillLoops(cut, isKept.Read(), links.Read());
  ConnectedMesh rebuilt = Connect(cut.View().points, triangles.Read());
  if (CountRimSides(rebuilt.mesh.View()) > rimSides) {
    return false;
  }
  front.attributes = PickRows(cut.PointAttributes(), rebuilt.origins.Read());
  front.surface = std::move(rebuilt.mesh);
  return true;
}

} // namespace gyre::GYRE_BACKEND
