#include "Analysis/SurfaceCurvature/SurfaceCurvature.h"

#include "Mesh/Topology/Skin/Sweep.h"
#include "Toolkit/Surface/Curvature.h"
#include "Toolkit/Surface/GhostRings.h"
#include "Toolkit/Surface/Orient.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// This rank's share of a mesh's surface, and the plan that returns results to its points. It is cached with
/// the mesh.
struct ConnectedSurface {
  TriangleMesh mesh;
  SurfaceShare share;
  /// This rank's points that are on the surface, and a half-edge that leaves each on the rank that owns it.
  Buffer<Index> members;
  GatherPlan spokes;
};

/// Where several fans meet, as at a fin, the one with the most triangles represents the point. Ties go by
/// position, not by numbering.
GYRE_FN Index ChooseFan(const TriangleMeshView& mesh, Span<const Index> origins, Index first) {
  if (first + 1 == origins.Count() || origins[first + 1] != origins[first]) {
    return first;
  }
  Index chosen = first;
  int maxTriangles = 0;
  std::uint64_t minKey = 0;
  for (Index p = first; p < origins.Count() && origins[p] == origins[first]; ++p) {
    int triangles = 0;
    std::uint64_t place = SweepView::kNoKey;
    mesh.ForEachSpoke(p, [&](Index side) {
      ++triangles;
      place = Min(place, SweepView::KeyAt(mesh.points[mesh.To(side)] + mesh.points[mesh.Apex(side)]));
    });
    if (triangles > maxTriangles || (triangles == maxTriangles && place < minKey)) {
      chosen = p;
      maxTriangles = triangles;
      minKey = place;
    }
  }
  return chosen;
}

ConnectedSurface ConnectSurface(DeviceMesh& mesh) {
  const bool isSpread = Ranks().Size() > 1;
  Soup own = OwnSoup(mesh, SoupOrder::OfMesh);
  Soup soup = isSpread ? std::move(own) : GatherSoup(std::move(own));
  SurfaceShare share = isSpread ? AddGhostRings(soup, kRingsOfCurvature) : SurfaceShare();
  ConnectedMesh connected = ConnectOutward(soup.points.Read(), soup.triangles.Write(), share);
  const Span<const Index> origins = connected.origins.Read();
  // A point that is not manifold became several, and one without triangles none.
  Buffer<Index> representativeBuffer = Buffer<Index>::AllBitsSet(soup.points.Size());
  const Span<Index> representatives = representativeBuffer.Write();
  const TriangleMeshView fans = connected.mesh.View();
  ForEach(
      "choose fans", origins.Count(), GYRE_LAMBDA(Index p) {
        if (p == 0 || origins[p] != origins[p - 1]) {
          representatives[origins[p]] = ChooseFan(fans, origins, p);
        }
      });
  const Span<const Index> numbers = soup.numbers.Read();
  Buffer<Index> memberBuffer = KeepIf(
      "list points on the surface", soup.given.Read(),
      GYRE_LAMBDA(Index p) { return representatives[numbers[p]] != kNone; });
  const Span<const Index> members = memberBuffer.Read();
  const TriangleOwners owners = share.Owners();
  const Buffer<Address> spokes = Tabulate<Address>(
      "address surface points", members.Count(),
      GYRE_LAMBDA(Index i) { return owners.OfHalfEdge(fans.spokes[representatives[numbers[members[i]]]]); });
  return {std::move(connected.mesh), std::move(share), std::move(memberBuffer), GatherPlan(spokes.Read())};
}

/// Interpolates at a node of a high-order cell between the two nearest corners. The result is zero unless
/// both are on the surface.
GYRE_FN Curvature BetweenCorners(const MeshView& mesh, const Cell& cell, Index node,
                                 Span<const Curvature> known) {
  Index nearest[2] = {cell[0], cell[0]};
  double distances[2] = {kInfinity, kInfinity};
  for (int k = 0; k < cell.CornerCount(); ++k) {
    const double distance = Norm(mesh.Position(cell[k]) - mesh.Position(node));
    if (distance < distances[1]) {
      nearest[1] = cell[k];
      distances[1] = distance;
    }
    if (distances[1] < distances[0]) {
      Swap(nearest[0], nearest[1]);
      Swap(distances[0], distances[1]);
    }
  }
  const Curvature& closer = known[nearest[0]];
  const Curvature& farther = known[nearest[1]];
  if (SquaredNorm(closer.normal) == 0 || SquaredNorm(farther.normal) == 0) {
    return {};
  }
  const double share = distances[0] > 0 ? distances[0] / (distances[0] + distances[1]) : 0;
  return {Normalized(closer.normal + (farther.normal - closer.normal) * share),
          closer.mean + (farther.mean - closer.mean) * share,
          closer.gauss + (farther.gauss - closer.gauss) * share, 0};
}

CurvatureArrays Compute(DeviceMesh& deviceMesh, const CurvatureOptions& options) {
  ConnectedSurface& surface = deviceMesh.DerivedOnAllRanks(ConnectSurface);
  const TriangleMeshView fans = surface.mesh.View();
  const Buffer<Curvature> fitBuffer = EstimateCurvatures(fans, options.stencil, surface.share);
  const Span<const Curvature> fits = fitBuffer.Read();
  const Buffer<Curvature> fetchedBuffer = surface.spokes.Fetch<Curvature>(
      "read curvatures", GYRE_LAMBDA(Index spoke) { return fits[fans.From(spoke)]; });

  const MeshView mesh = deviceMesh.View();
  const Span<const Curvature> fetched = fetchedBuffer.Read();
  const Span<const Index> members = surface.members.Read();
  Buffer<Curvature> result = Buffer<Curvature>::Zeros(mesh.pointCount);
  const Span<Curvature> atPoints = result.Write();
  ForEach(
      "place curvatures", members.Count(), GYRE_LAMBDA(Index i) { atPoints[members[i]] = fetched[i]; });
  ForEach(
      "fill higher-order nodes", mesh.listedPointCount, GYRE_LAMBDA(Index p) {
        const Index c = SquaredNorm(atPoints[p].normal) == 0 ? mesh.FirstCellAround(p) : kNone;
        if (c != kNone && mesh.CellAt(c).Find(p) >= mesh.CellAt(c).CornerCount()) {
          atPoints[p] = BetweenCorners(mesh, mesh.CellAt(c), p, atPoints);
        }
      });
  deviceMesh.CopiesAt(Location::Points)
      .Apply<Curvature>(
          GYRE_LAMBDA(Index p) { return atPoints[p]; },
          GYRE_LAMBDA(Index p, const Curvature& value) { atPoints[p] = value; });
  Permute(result, {InverseOf(deviceMesh.InputRows(Location::Points)).Read()});
  return DeliverCurvatures(result.Read(), options.resultType);
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::CurvatureArrays
gyre::ComputeCurvatureOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const CurvatureOptions& options) {
  return GYRE_BACKEND::Compute(GYRE_BACKEND::DeviceMesh::From(mesh), options);
}
