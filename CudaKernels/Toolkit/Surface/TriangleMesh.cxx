#include "Toolkit/Surface/TriangleMesh.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN Index CornerAt(Span<const Corners> triangles, Index halfEdge) {
  return triangles[halfEdge / 3][halfEdge % 3];
}

/// Calls visit(other) for the other half-edges between the same two points.
template <class Visit>
GYRE_FN void ForEachMate(Span<const Corners> triangles, const ListsView<Index>& leaving, Index halfEdge,
                         const Visit& visit) {
  Index pivot = CornerAt(triangles, halfEdge);
  Index otherEnd = CornerAt(triangles, NextHalfEdge(halfEdge));
  if (leaving[otherEnd].Size() < leaving[pivot].Size()) {
    Swap(pivot, otherEnd);
  }
  for (const Index spoke : leaving[pivot]) {
    const bool leads = CornerAt(triangles, NextHalfEdge(spoke)) == otherEnd;
    if (spoke / 3 != halfEdge / 3 && (leads || CornerAt(triangles, PreviousHalfEdge(spoke)) == otherEnd)) {
      visit(leads ? spoke : PreviousHalfEdge(spoke));
    }
  }
}

/// Of the opposite half-edges, the one whose triangle comes first on rotating inward about the edge.
GYRE_COLD_FN Index NearestMateBehind(Span<const Vec3> points, Span<const Corners> triangles,
                                     ListsView<Index> leaving, Index halfEdge) {
  const Index from = CornerAt(triangles, halfEdge);
  const Vec3 axis = Normalized(points[CornerAt(triangles, NextHalfEdge(halfEdge))] - points[from]);
  const auto normalOf = [&](Index other) {
    return Cross(axis, points[CornerAt(triangles, PreviousHalfEdge(other))] - points[from]);
  };
  Index nearest = kNone;
  double minAngle = kInfinity;
  ForEachMate(triangles, leaving, halfEdge, [&](Index other) {
    const double angle = std::atan2(Dot(Cross(normalOf(halfEdge), normalOf(other)), axis),
                                    -Dot(normalOf(halfEdge), normalOf(other)));
    if (CornerAt(triangles, other) != from && angle < minAngle) {
      nearest = other;
      minAngle = angle;
    }
  });
  return nearest;
}

Buffer<std::uint8_t> MarkOpenComponents(const TriangleMeshView& mesh, const TriangleOwners& owners,
                                        Span<const Index> roots) {
  Buffer<std::uint8_t> marks = Buffer<std::uint8_t>::Zeros(roots.Size());
  const Span<std::uint8_t> isOpen = marks.Write();
  ForEach(
      "find open components", mesh.corners.Count(), GYRE_LAMBDA(Index halfEdge) {
        if (mesh.twins[halfEdge] == kNone && mesh.From(halfEdge) != kNone && owners.Owns(halfEdge / 3)) {
          AtomicStore<std::uint8_t>(isOpen[roots[mesh.From(halfEdge)]], 1);
        }
      });
  return marks;
}

Buffer<Index> FindComponents(const TriangleMeshView& mesh, const TriangleOwners& owners) {
  const auto join = GYRE_LAMBDA(Index t, const DisjointSets& sets) {
    const Index halfEdge = 3 * t;
    if (mesh.From(halfEdge) != kNone && owners.Owns(t)) {
      sets.Join(mesh.From(halfEdge), mesh.To(halfEdge));
      sets.Join(mesh.From(halfEdge), mesh.Apex(halfEdge));
    }
  };
  return ConnectedRoots("find components", mesh.PointCount(), mesh.TriangleCount(), join);
}

} // namespace

Buffer<Index> PairHalfEdges(Span<const Vec3> points, Span<const Corners> triangles) {
  const Index halfEdgeCount = CheckedIndex(3.0 * triangles.Count(), "triangle sides");
  const Lists<Index> lists = GroupByKey(
      "list half-edges at points", points.Count(), halfEdgeCount,
      GYRE_LAMBDA(Index halfEdge, const EmitKey& emit) { emit(CornerAt(triangles, halfEdge)); });
  const ListsView<Index> leaving = lists.Read();
  const Buffer<Index> choiceBuffer = Tabulate<Index>(
      "choose mates", halfEdgeCount, GYRE_LAMBDA(Index halfEdge) {
        Index mate = kNone;
        int mates = 0;
        ForEachMate(triangles, leaving, halfEdge, [&](Index other) {
          mate = other;
          ++mates;
        });
        return mates > 1 ? NearestMateBehind(points, triangles, leaving, halfEdge) : mate;
      });
  const Span<const Index> choices = choiceBuffer.Read();
  return Tabulate<Index>(
      "pair half-edges", halfEdgeCount, GYRE_LAMBDA(Index halfEdge) {
        return choices[halfEdge] != kNone && choices[choices[halfEdge]] == halfEdge ? choices[halfEdge]
                                                                                    : kNone;
      });
}

ConnectedMesh Connect(Span<const Vec3> points, Span<const Corners> triangles) {
  ConnectedMesh result;
  TriangleMesh& mesh = result.mesh;
  mesh.twins = PairHalfEdges(points, triangles);
  const Span<Index> twins = mesh.twins.Write();
  const auto joinFan = GYRE_LAMBDA(Index halfEdge, const DisjointSets& sets) {
    if (twins[halfEdge] != kNone && CornerAt(triangles, twins[halfEdge]) == CornerAt(triangles, halfEdge)) {
      twins[halfEdge] = kNone;
    }
    if (twins[halfEdge] != kNone) {
      sets.Join(halfEdge, NextHalfEdge(twins[halfEdge]));
    }
  };
  const Buffer<Index> fanBuffer = ConnectedRoots("find fans", twins.Count(), twins.Count(), joinFan);
  const Span<const Index> fans = fanBuffer.Read();
  const auto emitFan = GYRE_LAMBDA(Index halfEdge, const EmitKey& emit) {
    if (fans[halfEdge] == halfEdge) {
      emit(CornerAt(triangles, halfEdge));
    }
  };
  mesh.spokes = GroupByKey("list fans", points.Count(), twins.Count(), emitFan).items;
  mesh.pointCount = mesh.spokes.Count();
  mesh.triangleCount = triangles.Count();
  mesh.points = Buffer<Vec3>(mesh.pointCount);
  mesh.corners = Buffer<Index>(twins.Size());
  const TriangleMeshView view = mesh.View();
  result.origins = Tabulate<Index>(
      "number fans", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Index origin = CornerAt(triangles, view.spokes[p]);
        view.points[p] = points[origin];
        view.ForEachSpoke(p, [&](Index halfEdge) { view.corners[halfEdge] = p; });
        return origin;
      });
  return result;
}

Components::Components(const TriangleMeshView& mesh, const TriangleOwners& owners)
    : roots(FindComponents(mesh, owners)), isOpen(MarkOpenComponents(mesh, owners, roots.Read())) {}

void ReverseOrientation(const TriangleMeshView& mesh, const Components& components,
                        Span<const std::uint8_t> flips) {
  const Span<const Index> roots = components.roots.Read();
  const auto flipOf = GYRE_LAMBDA(Index t) {
    return flips[roots[mesh.From(3 * t)]];
  };
  ReverseTriangles(mesh, Tabulate<std::uint8_t>("choose flips", mesh.TriangleCount(), flipOf).Read());
}

void ReverseTriangles(const TriangleMeshView& mesh, Span<const std::uint8_t> flips) {
  ForEach(
      "flip triangles", mesh.TriangleCount(), GYRE_LAMBDA(Index t) {
        const Index first = 3 * t;
        if (flips[t] != 0) {
          Swap(mesh.corners[first + 1], mesh.corners[first + 2]);
          Swap(mesh.twins[first], mesh.twins[first + 2]);
        }
        for (Index& twin : mesh.twins.Slice(first, 3)) {
          if (twin != kNone && (flips[twin / 3] != 0) != (flips[t] != 0)) {
            twin = kNone;
          } else if (twin != kNone && flips[t] != 0) {
            twin += 2 - 2 * (twin % 3);
          }
        }
      });
  ForEach(
      "flip spokes", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const Index spoke = mesh.spokes[p];
        if (spoke != kNone && flips[spoke / 3] != 0) {
          mesh.spokes[p] = spoke - spoke % 3 + (3 - spoke % 3) % 3;
        }
      });
}

Index CountBoundaryEdges(const TriangleMeshView& mesh) {
  return CountIf(
      "count boundary edges", mesh.corners.Count(),
      GYRE_LAMBDA(Index halfEdge) { return mesh.From(halfEdge) != kNone && mesh.twins[halfEdge] == kNone; });
}

Box BoundsOf(const TriangleMeshView& mesh) {
  return Reduce(
      "bound the surface", mesh.PointCount(), Box(),
      GYRE_LAMBDA(Index p) { return mesh.spokes[p] == kNone ? Box() : Box::Around(mesh.points[p]); }, Plus());
}

} // namespace gyre::GYRE_BACKEND
