#include "Toolkit/Fronts/FrontMesh.h"

#include "Core/Math/Morton.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Index> ListLivePoints(const TriangleMeshView& mesh) {
  return Select(
      "list live points", mesh.PointCount(), GYRE_LAMBDA(Index p) { return mesh.spokes[p] != kNone; });
}

/// Lists each triangle by its first half-edge.
Buffer<Index> ListLiveTriangles(const TriangleMeshView& mesh) {
  const auto list = GYRE_LAMBDA(Index t, Emit<Index> & emit) {
    if (mesh.From(3 * t) != kNone) {
      emit(3 * t);
    }
  };
  return Expand<Index>("list live triangles", mesh.TriangleCount(), list).items;
}

Buffer<Index> PlacesIn(Span<const Index> order, Index count) {
  Buffer<Index> result(count);
  const Span<Index> places = result.Write();
  ForEach(
      "number points", order.Count(), GYRE_LAMBDA(Index i) { places[order[i]] = i; });
  return result;
}

/// Each listed half-edge becomes the first of a triangle.
void Renumber(FrontMesh& front, Span<const Index> points, Span<const Index> newPoints,
              Span<const Index> firstHalfEdges) {
  const TriangleMeshView old = front.View();
  FrontMesh fresh;
  fresh.Grow(points.Count(), firstHalfEdges.Count());
  const TriangleMeshView mesh = fresh.View();
  Buffer<Index> halfEdgeBuffer(old.corners.Size());
  const Span<Index> newHalfEdges = halfEdgeBuffer.Write();
  ForEach(
      "number half-edges", firstHalfEdges.Count(), GYRE_LAMBDA(Index t) {
        newHalfEdges[firstHalfEdges[t]] = 3 * t;
        newHalfEdges[NextHalfEdge(firstHalfEdges[t])] = 3 * t + 1;
        newHalfEdges[PreviousHalfEdge(firstHalfEdges[t])] = 3 * t + 2;
      });
  ForEach(
      "move triangles", firstHalfEdges.Count(), GYRE_LAMBDA(Index t) {
        for (Index k = 0, halfEdge = firstHalfEdges[t]; k < 3; ++k, halfEdge = NextHalfEdge(halfEdge)) {
          mesh.corners[3 * t + k] = newPoints[old.From(halfEdge)];
          mesh.twins[3 * t + k] = old.twins[halfEdge] == kNone ? kNone : newHalfEdges[old.twins[halfEdge]];
        }
      });
  ForEach(
      "move points", points.Count(), GYRE_LAMBDA(Index p) {
        mesh.points[p] = old.points[points[p]];
        mesh.spokes[p] = newHalfEdges[old.spokes[points[p]]];
      });
  front.attributes = PickRows(front.PointAttributes(), points);
  front.surface = std::move(fresh.surface);
}

} // namespace

FrontMesh FrontMesh::Copy() {
  using GYRE_BACKEND::Copy;
  const TriangleMeshView mesh = View();
  return {{surface.pointCount, surface.triangleCount, Copy<Vec3>(mesh.points), Copy<Index>(mesh.spokes),
           Copy<Index>(mesh.corners), Copy<Index>(mesh.twins)},
          Copy(attributes.Read().Slice(0, mesh.points.Size() * width)),
          width,
          firstLabel};
}

void FrontMesh::MakeRoom(Index points, Index triangles) {
  const std::size_t oldPoints = surface.pointCount;
  const std::size_t oldHalfEdges = std::size_t{3} * surface.triangleCount;
  const std::size_t halfEdges = CheckedIndex(3.0 * surface.triangleCount + 3.0 * triangles, "triangle sides");
  Reserve(surface.points, oldPoints, oldPoints + points);
  Reserve(surface.spokes, oldPoints, oldPoints + points);
  Reserve(attributes, oldPoints * width, (oldPoints + points) * width);
  Reserve(surface.corners, oldHalfEdges, halfEdges);
  Reserve(surface.twins, oldHalfEdges, halfEdges);
}

void FrontMesh::Grow(Index points, Index triangles) {
  MakeRoom(points, triangles);
  surface.pointCount += points;
  surface.triangleCount += triangles;
}

Buffer<double> PickRows(const PointAttributesView& attributes, Span<const Index> rows) {
  Buffer<double> result(rows.Size() * attributes.width);
  const PointAttributesView picked{result.Write(), attributes.width, attributes.firstLabel};
  ForEach(
      "move attributes", result.Empty() ? 0 : rows.Count(), GYRE_LAMBDA(Index p) {
        for (Index k = 0; k < attributes.width; ++k) {
          picked.At(p, k) = attributes.At(rows[p], k);
        }
      });
  return result;
}

void Compact(FrontMesh& front) {
  const TriangleMeshView mesh = front.View();
  const Buffer<Index> halfEdges = ListLiveTriangles(mesh);
  // Points are removed only with triangles, but a split on the boundary leaves an empty triangle too.
  if (halfEdges.Count() < mesh.TriangleCount()) {
    const Buffer<Index> points = ListLivePoints(mesh);
    Renumber(front, points.Read(), PlacesIn(points.Read(), mesh.PointCount()).Read(), halfEdges.Read());
  }
}

void Reorder(FrontMesh& front) {
  constexpr int kBitsPerAxis = 18;
  const TriangleMeshView mesh = front.View();
  const MortonCurve curve(BoundsOf(mesh), kBitsPerAxis);
  const auto placeOnCurve = GYRE_LAMBDA(Index p) {
    return curve.KeyOf(mesh.points[p]);
  };
  const Buffer<Index> points = SortBy(ListLivePoints(mesh).Read(), curve.Bits(), placeOnCurve).items;
  const Buffer<Index> placeBuffer = PlacesIn(points.Read(), mesh.PointCount());
  const Span<const Index> places = placeBuffer.Read();
  Buffer<Index> halfEdgeBuffer = ListLiveTriangles(mesh);
  const Span<Index> halfEdges = halfEdgeBuffer.Write();
  ForEach(
      "start at lowest corners", halfEdges.Count(), GYRE_LAMBDA(Index t) {
        for (Index halfEdge = halfEdges[t] + 1; halfEdge % 3 != 0; ++halfEdge) {
          halfEdges[t] =
              places[mesh.From(halfEdge)] < places[mesh.From(halfEdges[t])] ? halfEdge : halfEdges[t];
        }
      });
  const int bits = BitsFor(points.Size());
  const auto keyOf = GYRE_LAMBDA(Index halfEdge) {
    return static_cast<std::uint64_t>(places[mesh.From(halfEdge)]) << bits | places[mesh.To(halfEdge)];
  };
  Renumber(front, points.Read(), places, SortBy<Index>(halfEdges, 2 * bits, keyOf).items.Read());
  const TriangleMeshView ordered = front.View();
  ForEach(
      "choose lowest spokes", ordered.PointCount(), GYRE_LAMBDA(Index p) { ChooseLowestSpoke(ordered, p); });
}

} // namespace gyre::GYRE_BACKEND
