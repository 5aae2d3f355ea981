#include "Toolkit/Surface/TriangleMesh.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN Index CornerAt(Span<const Corners> triangles, Index side) {
  return triangles[side / 3][side % 3];
}

/// Calls visit(other) for the other sides between the same two points.
template <class Visit>
GYRE_FN void ForEachMate(Span<const Corners> triangles, const ListsView<Index>& leaving, Index side,
                         const Visit& visit) {
  Index near = CornerAt(triangles, side);
  Index far = CornerAt(triangles, NextSide(side));
  if (leaving[far].Size() < leaving[near].Size()) {
    Swap(near, far);
  }
  for (const Index spoke : leaving[near]) {
    const bool leads = CornerAt(triangles, NextSide(spoke)) == far;
    if (spoke / 3 != side / 3 && (leads || CornerAt(triangles, PreviousSide(spoke)) == far)) {
      visit(leads ? spoke : PreviousSide(spoke));
    }
  }
}

/// Of the sides that run the other way, the first that its triangle meets on turning inward about the edge.
GYRE_COLD_FN Index NearestMateBehind(Span<const Vec3> points, Span<const Corners> triangles,
                                     ListsView<Index> leaving, Index side) {
  const Index from = CornerAt(triangles, side);
  const Vec3 axis = Normalized(points[CornerAt(triangles, NextSide(side))] - points[from]);
  const auto normalOf = [&](Index other) {
    return Cross(axis, points[CornerAt(triangles, PreviousSide(other))] - points[from]);
  };
  Index nearest = kNone;
  double least = kInfinity;
  ForEachMate(triangles, leaving, side, [&](Index other) {
    const double angle =
        std::atan2(Dot(Cross(normalOf(side), normalOf(other)), axis), -Dot(normalOf(side), normalOf(other)));
    if (CornerAt(triangles, other) != from && angle < least) {
      nearest = other;
      least = angle;
    }
  });
  return nearest;
}

Buffer<std::uint8_t> MarkOpenPieces(const TriangleMeshView& mesh, Span<const Index> roots) {
  Buffer<std::uint8_t> marks = Buffer<std::uint8_t>::Zeros(roots.Size());
  const Span<std::uint8_t> isOpen = marks.Write();
  ForEach(
      "find open pieces", mesh.corners.Count(), GYRE_LAMBDA(Index side) {
        if (mesh.twins[side] == kNone && mesh.From(side) != kNone) {
          AtomicStore<std::uint8_t>(isOpen[roots[mesh.From(side)]], 1);
        }
      });
  return marks;
}

Buffer<Index> FindPieces(const TriangleMeshView& mesh) {
  const auto join = GYRE_LAMBDA(Index t, const DisjointSets& sets) {
    const Index side = 3 * t;
    if (mesh.From(side) != kNone) {
      sets.Join(mesh.From(side), mesh.To(side));
      sets.Join(mesh.From(side), mesh.Apex(side));
    }
  };
  return ConnectedRoots("find pieces", mesh.PointCount(), mesh.TriangleCount(), join);
}

} // namespace

Buffer<Index> PairSides(Span<const Vec3> points, Span<const Corners> triangles) {
  const Index sideCount = CheckedIndex(3.0 * triangles.Count(), "triangle sides");
  const Lists<Index> lists = GroupByKey(
      "list sides at points", points.Count(), sideCount,
      GYRE_LAMBDA(Index side, const FileUnder& file) { file(CornerAt(triangles, side)); });
  const ListsView<Index> leaving = lists.Read();
  const Buffer<Index> choiceBuffer = Tabulate<Index>(
      "choose mates", sideCount, GYRE_LAMBDA(Index side) {
        Index mate = kNone;
        int mates = 0;
        ForEachMate(triangles, leaving, side, [&](Index other) {
          mate = other;
          ++mates;
        });
        return mates > 1 ? NearestMateBehind(points, triangles, leaving, side) : mate;
      });
  const Span<const Index> choices = choiceBuffer.Read();
  return Tabulate<Index>(
      "pair sides", sideCount, GYRE_LAMBDA(Index side) {
        return choices[side] != kNone && choices[choices[side]] == side ? choices[side] : kNone;
      });
}

ConnectedMesh Connect(Span<const Vec3> points, Span<const Corners> triangles) {
  ConnectedMesh result;
  TriangleMesh& mesh = result.mesh;
  mesh.twins = PairSides(points, triangles);
  const Span<Index> twins = mesh.twins.Write();
  const auto joinFan = GYRE_LAMBDA(Index side, const DisjointSets& sets) {
    if (twins[side] != kNone && CornerAt(triangles, twins[side]) == CornerAt(triangles, side)) {
      twins[side] = kNone;
    }
    if (twins[side] != kNone) {
      sets.Join(side, NextSide(twins[side]));
    }
  };
  const Buffer<Index> fanBuffer = ConnectedRoots("find fans", twins.Count(), twins.Count(), joinFan);
  const Span<const Index> fans = fanBuffer.Read();
  const auto fileFan = GYRE_LAMBDA(Index side, const FileUnder& file) {
    if (fans[side] == side) {
      file(CornerAt(triangles, side));
    }
  };
  mesh.spokes = GroupByKey("list fans", points.Count(), twins.Count(), fileFan).items;
  mesh.pointCount = mesh.spokes.Count();
  mesh.triangleCount = triangles.Count();
  mesh.points = Buffer<Vec3>(mesh.pointCount);
  mesh.corners = Buffer<Index>(twins.Size());
  const TriangleMeshView view = mesh.View();
  result.origins = Tabulate<Index>(
      "number fans", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Index origin = CornerAt(triangles, view.spokes[p]);
        view.points[p] = points[origin];
        view.ForEachSpoke(p, [&](Index side) { view.corners[side] = p; });
        return origin;
      });
  return result;
}

Components::Components(const TriangleMeshView& mesh)
    : roots(FindPieces(mesh)), isOpen(MarkOpenPieces(mesh, roots.Read())) {}

void TurnOver(const TriangleMeshView& mesh, const Components& pieces, Span<const std::uint8_t> turns) {
  const Span<const Index> roots = pieces.roots.Read();
  ForEach(
      "turn triangles over", mesh.TriangleCount(), GYRE_LAMBDA(Index t) {
        const Index first = 3 * t;
        if (turns[roots[mesh.From(first)]] == 0) {
          return;
        }
        Swap(mesh.corners[first + 1], mesh.corners[first + 2]);
        Swap(mesh.twins[first], mesh.twins[first + 2]);
        for (Index& twin : mesh.twins.Slice(first, 3)) {
          twin = twin == kNone ? kNone : twin + 2 - 2 * (twin % 3);
        }
      });
  ForEach(
      "turn spokes over", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const Index spoke = mesh.spokes[p];
        if (turns[roots[p]] != 0) {
          mesh.spokes[p] = spoke - spoke % 3 + (3 - spoke % 3) % 3;
        }
      });
}

Index CountRimSides(const TriangleMeshView& mesh) {
  return CountIf(
      "count rim sides", mesh.corners.Count(),
      GYRE_LAMBDA(Index side) { return mesh.From(side) != kNone && mesh.twins[side] == kNone; });
}

Box BoundsOf(const TriangleMeshView& mesh) {
  return Reduce(
      "bound the surface", mesh.PointCount(), Box(),
      GYRE_LAMBDA(Index p) { return mesh.spokes[p] == kNone ? Box() : Box::Around(mesh.points[p]); }, Plus());
}

} // namespace gyre::GYRE_BACKEND
