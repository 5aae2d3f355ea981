#include "Toolkit/Laplacian/Assembly/Collapse.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Calls visit(p, q) for each edge between two coincident points.
template <class Visit>
GYRE_FN void ForEachCollapsedEdge(const LiveMesh& live, Index c, const Visit& visit) {
  const MeshView& mesh = live.mesh;
  const Cell cell = mesh.CellAt(c);
  if (!live.IsLive(c) || (cell.shape == Shape::Tetrahedron && IsWellShaped(EdgesFrom(mesh, cell.ids, 0)))) {
    return;
  }
  const Box bounds = BoundsOf(mesh, cell, cell.CornerCount());
  const double shortest = 1e-9 * MaxAbs(bounds.high - bounds.low);
  const auto test = [&](Index p, Index q) {
    const Vec3 gap = Abs(mesh.points[q] - mesh.points[p]) - Abs(mesh.points[p]) * (2 * mesh.roundoff);
    if (p != q && Max(Max(gap[0], gap[1]), gap[2]) <= shortest) {
      visit(p, q);
    }
  };
  if (cell.shape == Shape::Tetrahedron || mesh.dimension == 1) {
    for (int k = 1; k < cell.CornerCount(); ++k) {
      for (int j = mesh.dimension == 1 ? k - 1 : 0; j < k; ++j) {
        test(cell[j], cell[k]);
      }
    }
    return;
  }
  ForEachFace(cell, [&](int, const Face& face) {
    for (int i = 0; i < face.size; ++i) {
      test(face[i], face.Next(i));
    }
  });
}

} // namespace

PointClusters ClusterPoints(const LiveMesh& live, Span<const Index> groupOfPoint) {
  const auto hasOne = GYRE_LAMBDA(Index c) {
    bool found = false;
    ForEachCollapsedEdge(live, c, [&](Index, Index) { found = true; });
    return found;
  };
  const Index cells = live.mesh.storedCellCount;
  if (CountIf("look for collapsed edges", cells, hasOne) == 0) {
    return {};
  }
  const Index points = live.mesh.pointCount;
  const Buffer<Index> lowestBuffer = ConnectedRoots(
      "cluster points", points, cells, GYRE_LAMBDA(Index c, const DisjointSets& sets) {
        ForEachCollapsedEdge(live, c, [&](Index p, Index q) { sets.Join(p, q); });
      });
  const Span<const Index> lowest = lowestBuffer.Read();
  const auto isOnSeam = GYRE_LAMBDA(Index p) {
    return !groupOfPoint.Empty() && groupOfPoint[p] != kNone;
  };
  Buffer<std::uint32_t> seamBuffer = Buffer<std::uint32_t>::AllBitsSet(points);
  const Span<std::uint32_t> firstOnSeam = seamBuffer.Write();
  ForEach(
      "find clusters on seams", points, GYRE_LAMBDA(Index p) {
        if (isOnSeam(p)) {
          AtomicMin(firstOnSeam[lowest[p]], static_cast<std::uint32_t>(p));
        }
      });
  PointClusters clusters{Tabulate<Index>(
      "choose cluster roots", points, GYRE_LAMBDA(Index p) {
        const auto onSeam = static_cast<Index>(firstOnSeam[lowest[p]]);
        return isOnSeam(p) ? p : (onSeam != kNone ? onSeam : lowest[p]);
      })};
  const Span<const Index> roots = clusters.rootOfPoint.Read();
  clusters.members = GroupByKey(
      "list clusters", points, points, GYRE_LAMBDA(Index p, const EmitKey& emit) { emit(roots[p]); });
  return clusters;
}

Buffer<std::uint8_t> MarkPassThroughCells(const LiveMesh& live, const CellMeasuresView& measures) {
  const MeshView mesh = live.mesh;
  const auto isPassThrough = GYRE_LAMBDA(Index c) {
    if (!live.IsLive(c) || measures.Of(mesh, c).size > 0 ||
        (!live.contacts.all.Empty() && !live.contacts.ofCell[c].Empty())) {
      return false;
    }
    const Cell cell = mesh.CellAt(c);
    int realFaces = 0;
    ForEachFace(cell, [&](int, const Face& face) { realFaces += IsRealFace(mesh, cell, face) ? 1 : 0; });
    return realFaces <= 2;
  };
  const bool hasAny = CountIf("look for pass-through cells", mesh.storedCellCount, isPassThrough) > 0;
  return Tabulate<std::uint8_t>("mark pass-through cells", hasAny ? mesh.cellCount : 0, isPassThrough);
}

} // namespace gyre::GYRE_BACKEND
