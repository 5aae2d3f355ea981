#include "DeviceTest.h"
#include "FrontShapes.h"
#include "Toolkit/Fronts/FrontData.h"
#include "Toolkit/Fronts/Remesh/EdgeOperations.h"
#include "Toolkit/Fronts/Topology/Topology.h"

#include <set>

namespace gyre::GYRE_BACKEND {
namespace {

FrontMesh ConnectFront(const FrontShape& shape) {
  return {Connect(Upload(shape.points).Read(), Upload(shape.triangles).Read()).mesh, {}};
}

/// A front's arrays on the host.
struct DownloadedFront {
  std::vector<Vec3> points;
  std::vector<Index> spokes;
  std::vector<Index> corners;
  std::vector<Index> twins;

  explicit DownloadedFront(const TriangleMeshView& mesh)
      : points(Download<Vec3>(mesh.points)), spokes(Download<Index>(mesh.spokes)),
        corners(Download<Index>(mesh.corners)), twins(Download<Index>(mesh.twins)) {}

  static Index Next(Index h) { return h - h % 3 + (h + 1) % 3; }
  Index HalfEdgeCount() const { return static_cast<Index>(corners.size()); }

  /// The shortest and the longest. The front must be compact.
  std::pair<double, double> EdgeRange() const {
    std::vector<double> lengths(corners.size());
    for (Index h = 0; h < HalfEdgeCount(); ++h) {
      lengths[h] = Norm(points[corners[Next(h)]] - points[corners[h]]);
    }
    const auto [shortest, longest] = std::minmax_element(lengths.begin(), lengths.end());
    return {*shortest, *longest};
  }
};

/// Each edge must have two opposite half-edges, and each point one closed fan.
void ExpectClosedManifold(FrontMesh& front, Index eulerCharacteristic) {
  const DownloadedFront mesh(front.View());
  std::set<std::pair<Index, Index>> halfEdges;
  std::map<Index, Index> valences;
  for (Index h = 0; h < mesh.HalfEdgeCount(); ++h) {
    if (const Index from = mesh.corners[h]; from != kNone) {
      const Index to = mesh.corners[DownloadedFront::Next(h)];
      ASSERT_NE(from, to);
      ASSERT_NE(mesh.twins[h], kNone);
      ASSERT_EQ(mesh.twins[mesh.twins[h]], h);
      ASSERT_EQ(mesh.corners[mesh.twins[h]], to);
      ASSERT_TRUE(halfEdges.emplace(from, to).second);
      ++valences[from];
    }
  }
  for (const auto& [p, valence] : valences) {
    Index h = mesh.spokes[p];
    for (Index turn = 1; turn <= valence; ++turn) {
      ASSERT_NE(h, kNone);
      ASSERT_EQ(mesh.corners[h], p);
      h = DownloadedFront::Next(mesh.twins[h]);
      ASSERT_EQ(h == mesh.spokes[p], turn == valence);
    }
  }
  const auto points = static_cast<Index>(valences.size());
  const auto count = static_cast<Index>(halfEdges.size());
  EXPECT_EQ(std::count(mesh.spokes.begin(), mesh.spokes.end(), kNone), front.surface.pointCount - points);
  EXPECT_EQ(points - count / 2 + count / 3, eulerCharacteristic);
}

void SplitOneEdge(FrontMesh& front, Index halfEdge) {
  front.Grow(1, 2);
  const TriangleMeshView mesh = front.View();
  ForEach(
      "split an edge", 1, GYRE_LAMBDA(Index) {
        mesh.points[mesh.PointCount() - 1] = mesh.points[mesh.From(halfEdge)] + mesh.Along(halfEdge) * 0.5;
        SplitEdge(mesh, halfEdge, mesh.PointCount() - 1, mesh.TriangleCount() - 2);
      });
}

/// Returns whether the half-edge exists and may collapse.
bool TryCollapseOneEdge(const TriangleMeshView& mesh, Index halfEdge) {
  const auto collapse = GYRE_LAMBDA(Index) {
    if (mesh.From(halfEdge) == kNone || CheckLinkCondition(mesh, halfEdge) != LinkCondition::Holds) {
      return 0;
    }
    CollapseEdge(mesh, halfEdge);
    return 1;
  };
  return DownloadOne(Tabulate<int>("collapse an edge", 1, collapse)) == 1;
}

void FlipOneEdge(const TriangleMeshView& mesh, Index halfEdge) {
  ForEach(
      "flip an edge", 1, GYRE_LAMBDA(Index) { FlipEdge(mesh, halfEdge); });
}

GYRE_DEVICE_TEST(Fronts, SplitsKeepTheTopologyAndTheShape) {
  // The octahedron has a volume of 4/3 and an area of 4 sqrt(3).
  FrontMesh front = ConnectFront(SphericalFront({}, 1, 0));
  for (Index h = 0; h < 40; ++h) {
    SplitOneEdge(front, h);
    ExpectClosedManifold(front, 2);
  }
  const FrontMeasures measures = MeasureFront(front.View());
  EXPECT_EQ(measures.triangles, 8 + 2 * 40);
  EXPECT_NEAR(measures.volume, 4.0 / 3, 1e-14);
  EXPECT_NEAR(measures.area, 4 * std::sqrt(3.0), 1e-13);
}

GYRE_DEVICE_TEST(Fronts, AFlipJoinsTheApexesAndKeepsTheTopology) {
  FrontMesh original = ConnectFront(ToroidalFront(5, 5));
  const DownloadedFront before(original.View());
  const auto apexOf = [&](Index h) {
    return before.corners[DownloadedFront::Next(DownloadedFront::Next(h))];
  };
  for (Index h = 0; h < before.HalfEdgeCount(); ++h) {
    FrontMesh front = original.Copy();
    FlipOneEdge(front.View(), h);
    ExpectClosedManifold(front, 0);
    const DownloadedFront after(front.View());
    EXPECT_EQ(after.corners[h], apexOf(before.twins[h]));
    EXPECT_EQ(after.corners[DownloadedFront::Next(h)], apexOf(h));
  }
}

/// Collapses edges until the link condition allows no more, and returns the number of points left.
Index CollapseAllEdges(const FrontShape& shape, Index eulerCharacteristic) {
  FrontMesh front = ConnectFront(shape);
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (Index h = 0; h < 3 * front.surface.triangleCount; ++h) {
      if (TryCollapseOneEdge(front.View(), h)) {
        ExpectClosedManifold(front, eulerCharacteristic);
        hasChanged = true;
      }
    }
  }
  Compact(front);
  ExpectClosedManifold(front, eulerCharacteristic);
  return front.surface.pointCount;
}

GYRE_DEVICE_TEST(Fronts, CollapsesEndAtAnIrreducibleTriangulation) {
  // The sphere's only one is the tetrahedron, and those of the torus have 7 to 10 points.
  EXPECT_EQ(CollapseAllEdges(SphericalFront({}, 1, 2), 2), 4);
  const Index ofTorus = CollapseAllEdges(ToroidalFront(8, 5), 0);
  EXPECT_GE(ofTorus, 7);
  EXPECT_LE(ofTorus, 10);
}

GYRE_DEVICE_TEST(Fronts, RemeshingBoundsTheEdgesAndKeepsASphere) {
  // The input's edges are 0.1 to 0.15 long, so the first spacing refines it and the second coarsens it.
  for (const double dx : {0.06, 0.4}) {
    FrontMesh front = ConnectFront(SphericalFront({}, 1, 4));
    Remesh(front, {dx, false, kMaxIndex});
    Compact(front);
    ExpectClosedManifold(front, 2);
    const DownloadedFront mesh(front.View());
    EXPECT_GE(mesh.EdgeRange().first, dx / 3);
    EXPECT_LE(mesh.EdgeRange().second, dx);
    // New points lie on quadrics, which are off a sphere by the fourth power of their stencil's width.
    for (const Vec3& point : mesh.points) {
      ASSERT_NEAR(Norm(point), 1, std::pow(std::max(dx, 0.15), 4) / 8);
    }
    EXPECT_NEAR(MeasureFront(front.View()).volume / (4 * kPi / 3), 1, InscribedDeficit(dx, 1));
  }
}

GYRE_DEVICE_TEST(Fronts, UntanglingLeavesTheUnionOfOverlappingSpheres) {
  const Spacing spacing{0.16, false, kMaxIndex};
  for (const std::uint64_t seed : {0, 1, 2}) {
    FrontMesh front =
        ConnectFront(BothFronts(SphericalFront({-0.6, 0, 0}, 1, 4), SphericalFront({0.6, 0, 0}, 1, 4)));
    ExpectClosedManifold(front, 4);
    Untangle(front, spacing, {seed, true, kNone, false});
    Compact(front);
    ExpectClosedManifold(front, 2);
    const FrontMeasures measures = MeasureFront(front.View());
    EXPECT_EQ(measures.components, 1);
    EXPECT_NEAR(measures.volume / VolumeOfTwoBalls(1, 1.2), 1, InscribedDeficit(spacing.dx, 1));
  }
}

GYRE_DEVICE_TEST(Fronts, AComponentInsideAnotherIsACavity) {
  // Octahedra, with volumes of 4/3 of their radius cubed.
  FrontMesh front = ConnectFront(BothFronts(SphericalFront({}, 2, 0), SphericalFront({0.1, 0, 0}, 1, 0)));
  OrientCavities(front.View(), 0.2);
  ExpectClosedManifold(front, 4);
  EXPECT_NEAR(MeasureFront(front.View()).volume, 4.0 / 3 * (8 - 1), 1e-13);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
