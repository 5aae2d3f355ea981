#pragma once

#include "Core/Exec/Ranks/GatherPlan.h"
#include "Core/Math/Triangle.h"

/// Oriented manifold triangle meshes, in the directed-edge form of a half-edge structure (Campagna, Kobbelt
/// and Seidel 1998). Half-edge 3 t + k of triangle t runs from its corner k to the next, so only twins need
/// be stored.
namespace gyre::GYRE_BACKEND {

using Corners = Tuple<Index, 3>;

GYRE_FN Index NextHalfEdge(Index halfEdge) {
  return halfEdge % 3 == 2 ? halfEdge - 2 : halfEdge + 1;
}

GYRE_FN Index PreviousHalfEdge(Index halfEdge) {
  return halfEdge % 3 == 0 ? halfEdge + 2 : halfEdge - 1;
}

/// A point of higher valence is the hub of a fan. If each of its neighbours walked round it, the cost would
/// be quadratic.
constexpr int kMaxValence = 256;

struct TriangleMeshView {
  Span<Vec3> points;
  /// A spoke, or outgoing half-edge, of each point. kNone for a point that has been removed.
  Span<Index> spokes;
  /// The point that each half-edge leaves. kNone in a triangle that has been removed.
  Span<Index> corners;
  /// The opposite half-edge. kNone on the boundary of an open surface.
  Span<Index> twins;

  GYRE_HOST_FN Index PointCount() const { return points.Count(); }
  GYRE_HOST_FN Index TriangleCount() const { return corners.Count() / 3; }

  GYRE_FN Index From(Index halfEdge) const { return corners[halfEdge]; }
  GYRE_FN Index To(Index halfEdge) const { return corners[NextHalfEdge(halfEdge)]; }
  GYRE_FN Index Apex(Index halfEdge) const { return corners[PreviousHalfEdge(halfEdge)]; }
  /// The apex of the triangle across the half-edge, or kNone.
  GYRE_FN Index Opposite(Index halfEdge) const {
    return twins[halfEdge] == kNone ? kNone : Apex(twins[halfEdge]);
  }
  GYRE_FN Vec3 Along(Index halfEdge) const { return points[To(halfEdge)] - points[From(halfEdge)]; }
  /// The half-edge's triangle, starting at the point that it leaves.
  GYRE_FN Triangle TriangleAt(Index halfEdge) const {
    return {{points[From(halfEdge)], points[To(halfEdge)], points[Apex(halfEdge)]}};
  }

  /// Calls visit(halfEdge) for each half-edge that leaves p.
  template <class Visit>
  GYRE_FN void ForEachSpoke(Index p, const Visit& visit) const {
    const Index first = spokes[p];
    bool turnsBack = false;
    for (Index halfEdge = first; halfEdge != kNone;) {
      visit(halfEdge);
      if (!turnsBack) {
        halfEdge = twins[PreviousHalfEdge(halfEdge)];
        if (halfEdge == first) {
          return;
        }
        turnsBack = halfEdge == kNone;
        halfEdge = turnsBack ? first : halfEdge;
      }
      if (turnsBack) {
        halfEdge = twins[halfEdge] == kNone ? kNone : NextHalfEdge(twins[halfEdge]);
      }
    }
  }

  /// Calls visit(q, halfEdge) for each point q of the one-ring. The half-edge leaves p, except on the
  /// boundary edge that arrives there.
  template <class Visit>
  GYRE_FN void ForEachNeighbour(Index p, const Visit& visit) const {
    ForEachSpoke(p, [&](Index spoke) {
      const int count = twins[PreviousHalfEdge(spoke)] == kNone ? 2 : 1;
      for (int i = 0; i < count; ++i) {
        visit(i == 0 ? To(spoke) : Apex(spoke), i == 0 ? spoke : PreviousHalfEdge(spoke));
      }
    });
  }

  /// Whether more than `limit` triangles meet at p. It stops counting there.
  GYRE_FN bool HasValenceAbove(Index p, int limit) const {
    const Index first = spokes[p];
    Index halfEdge = first;
    int count = 0;
    while (halfEdge != kNone && count <= limit && (count == 0 || halfEdge != first)) {
      halfEdge = twins[PreviousHalfEdge(halfEdge)];
      ++count;
    }
    const bool isOpen = count > 0 && halfEdge == kNone;
    for (halfEdge = isOpen ? twins[first] : kNone; halfEdge != kNone && count <= limit;
         halfEdge = twins[NextHalfEdge(halfEdge)]) {
      ++count;
    }
    return count > limit;
  }

  /// The boundary half-edge that leaves p, or that arrives there. kNone at an interior point.
  GYRE_FN Index BoundaryHalfEdgeAt(Index p, bool leaves) const {
    Index found = kNone;
    ForEachSpoke(p, [&](Index spoke) {
      const Index halfEdge = leaves ? spoke : PreviousHalfEdge(spoke);
      found = twins[halfEdge] == kNone ? halfEdge : found;
    });
    return found;
  }
  GYRE_FN bool IsOnBoundary(Index p) const { return BoundaryHalfEdgeAt(p, true) != kNone; }

  GYRE_FN bool AreNeighbours(Index p, Index q) const {
    bool found = false;
    ForEachSpoke(p, [&](Index spoke) { found = found || To(spoke) == q || Apex(spoke) == q; });
    return found;
  }
};

/// The buffers may have room for more than the counts.
struct TriangleMesh {
  Index pointCount = 0;
  Index triangleCount = 0;
  Buffer<Vec3> points;
  Buffer<Index> spokes;
  Buffer<Index> corners;
  Buffer<Index> twins;

  TriangleMeshView View() {
    const std::size_t halfEdges = std::size_t{3} * triangleCount;
    return {points.Write().Slice(0, pointCount), spokes.Write().Slice(0, pointCount),
            corners.Write().Slice(0, halfEdges), twins.Write().Slice(0, halfEdges)};
  }
};

/// A mesh, and for each of its points the input point that it came from, in ascending order.
struct ConnectedMesh {
  TriangleMesh mesh;
  Buffer<Index> origins;
};

/// For each half-edge, the other one between the same points, whichever way it runs, or kNone. At a
/// non-manifold edge, as between solids that touch, each triangle is paired with the one that closes its own
/// solid.
Buffer<Index> PairHalfEdges(Span<const Vec3> points, Span<const Corners> triangles);

/// Builds the half-edge structure. It joins triangles that are oriented consistently, and cuts the surface at
/// all other edges. A non-manifold point is split into one for each fan, and unused points are dropped. No
/// triangle may repeat a point.
ConnectedMesh Connect(Span<const Vec3> points, Span<const Corners> triangles);

/// Tells a rank's own triangles from its ghosts, where a surface is spread over the ranks.
struct TriangleOwners {
  /// Each triangle's rank, and its number there. Empty where this rank has the whole surface.
  Span<const Address> addresses;
  Index rank = 0;

  GYRE_FN Address Of(Index t) const { return addresses.Empty() ? Address{rank, t} : addresses[t]; }
  GYRE_FN bool Owns(Index t) const { return Of(t).rank == rank; }
  GYRE_FN Address OfHalfEdge(Index halfEdge) const {
    return {Of(halfEdge / 3).rank, 3 * Of(halfEdge / 3).id + halfEdge % 3};
  }
  /// A point belongs to the rank of its spoke.
  GYRE_FN bool OwnsPoint(const TriangleMeshView& mesh, Index p) const {
    return addresses.Empty() || Owns(mesh.spokes[p] / 3);
  }
};

/// The connected components of a mesh's own triangles, each known by its lowest point.
struct Components {
  explicit Components(const TriangleMeshView& mesh, const TriangleOwners& owners = {});

  /// The root of each point's component.
  Buffer<Index> roots;
  /// At each root: 1 if the component has a boundary.
  Buffer<std::uint8_t> isOpen;
};

struct ComponentsView {
  Span<const Index> roots;
  Span<const std::uint8_t> isOpen;

  explicit ComponentsView(const Components& components)
      : roots(components.roots.Read()), isOpen(components.isOpen.Read()) {}
  GYRE_FN bool IsClosedAt(Index p) const { return isOpen[roots[p]] == 0; }
};

/// Reverses the orientation of the components at whose root `flips` is not zero.
void ReverseOrientation(const TriangleMeshView& mesh, const Components& components,
                        Span<const std::uint8_t> flips);
/// The same, with one value for each triangle. The surface is cut where neighbours differ.
void ReverseTriangles(const TriangleMeshView& mesh, Span<const std::uint8_t> flips);

Index CountBoundaryEdges(const TriangleMeshView& mesh);
Box BoundsOf(const TriangleMeshView& mesh);

} // namespace gyre::GYRE_BACKEND
