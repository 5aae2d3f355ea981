#include "Analysis/SurfaceCurvature/SurfaceCurvature.h"

#include "Mesh/Topology/Skin/Sweep.h"
#include "Toolkit/Surface/Curvature.h"
#include "Toolkit/Surface/Orient.h"
#include "Toolkit/Surface/Soup.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A mesh's whole surface on the first rank, and the plan that returns results to each rank's points. It is
/// cached with the mesh.
struct WholeSurface {
  TriangleMesh mesh;
  /// For each point of the soup, the point of `mesh` that represents it, or kNone. A non-manifold point
  /// became several.
  Buffer<Index> representatives;
  /// This rank's points that are in the soup, and their places there.
  Buffer<Index> members;
  GatherPlan places;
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

WholeSurface GatherSurface(DeviceMesh& mesh) {
  Soup soup = GatherSoup(mesh, SoupOrder::OfMesh);
  ConnectedMesh connected = ConnectOutward(soup.points.Read(), soup.triangles.Write());
  const Span<const Index> origins = connected.origins.Read();
  Buffer<Index> representativeBuffer = Buffer<Index>::AllBitsSet(soup.points.Size());
  const Span<Index> representatives = representativeBuffer.Write();
  const TriangleMeshView fans = connected.mesh.View();
  ForEach(
      "choose fans", origins.Count(), GYRE_LAMBDA(Index p) {
        if (p == 0 || origins[p] != origins[p - 1]) {
          representatives[origins[p]] = ChooseFan(fans, origins, p);
        }
      });
  const Span<const Index> given = soup.given.Read();
  const Span<const Index> numbers = soup.numbers.Read();
  const Buffer<Address> places = Tabulate<Address>(
      "address surface points", given.Count(), GYRE_LAMBDA(Index i) {
        return Address{0, numbers[given[i]]};
      });
  return {std::move(connected.mesh), std::move(representativeBuffer), std::move(soup.given),
          GatherPlan(places.Read())};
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
  WholeSurface& surface = deviceMesh.DerivedOnAllRanks(GatherSurface);
  const Buffer<Curvature> fitBuffer = EstimateCurvatures(surface.mesh.View(), options.stencil);
  const Span<const Curvature> fits = fitBuffer.Read();
  const Span<const Index> representatives = surface.representatives.Read();
  const Buffer<Curvature> fetchedBuffer = surface.places.Fetch<Curvature>(
      "read curvatures",
      GYRE_LAMBDA(Index i) { return representatives[i] == kNone ? Curvature{} : fits[representatives[i]]; });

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
