#include "DeviceTest.h"
#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Topology/Adjacency.h"
#include "SlicedCube.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_DEVICE_TEST(Mesh, CellsFillTheCubeExactly) {
  for (const TestCells cells :
       {TestCells::Tetrahedra, TestCells::Hexahedra, TestCells::Mixed, TestCells::Polyhedra}) {
    DeviceMesh mesh(SlicedCube(cells, {0, 2, kSide}).input, {});
    double volume = 0;
    Vec3 moment{};
    for (const CellMeasure& cell : Download(mesh.Derived<CellMeasures>().stored)) {
      volume += cell.size;
      moment += cell.centroid * cell.size;
    }
    EXPECT_NEAR(volume, 8, 1e-12);
    EXPECT_LT(Norm(moment), 1e-12);
  }
}

GYRE_DEVICE_TEST(Mesh, NeighboursAreMutualAndEndAtTheSurface) {
  const std::pair<TestCells, Index> outerFacesOfASide[] = {{TestCells::Tetrahedra, 2 * kSide * kSide},
                                                           {TestCells::Hexahedra, kSide * kSide},
                                                           {TestCells::Polyhedra, kSide * kSide}};
  for (const auto& [cells, outerFaces] : outerFacesOfASide) {
    DeviceMesh mesh(SlicedCube(cells, {0, kSide}).input, {});
    const std::vector<Index> offsets = Download(mesh.Derived<Adjacency>().table.offsets);
    const std::vector<Index> neighbours = Download(mesh.Derived<Adjacency>().table.items);
    EXPECT_EQ(std::count(neighbours.begin(), neighbours.end(), kNone), 6 * outerFaces);
    for (Index c = 0; c < mesh.View().cellCount; ++c) {
      for (Index f = offsets[c]; f < offsets[c + 1]; ++f) {
        if (const Index other = neighbours[f]; other != kNone) {
          ASSERT_EQ(std::count(&neighbours[offsets[other]], neighbours.data() + offsets[other + 1], c), 1);
        }
      }
    }
  }
}

GYRE_DEVICE_TEST(Mesh, SeamsPairEveryPointAndFaceOfACut) {
  const SlicedCube cube(TestCells::Tetrahedra, {0, 1, 4, kSide});
  const DeviceMesh merged(cube.input, {});
  EXPECT_EQ(merged.Groups().Count(), 2 * (kSide + 1) * (kSide + 1));
  EXPECT_EQ(merged.FaceContacts().all.Count(), 2 * 2 * 2 * kSide * kSide);
  const DeviceMesh apart(cube.input, {false, 1e-6});
  EXPECT_EQ(apart.Groups().Count(), 0);
  EXPECT_EQ(apart.FaceContacts().all.Count(), 0);
}

GYRE_DEVICE_TEST(Mesh, ImagesStoreNothingPerPointOrCell) {
  MeshInput input;
  input.axes.resize(200);
  std::generate(input.axes.begin(), input.axes.end(), [x = 0.0]() mutable { return x += 1; });
  input.grids = {
      {0, 0, {200, 200, 200}, {199, 199, 199}, 3, {}, {}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, true}};
  input.pointCount = 200 * 200 * 200;
  input.cellCount = 199 * 199 * 199;
  DeviceMesh mesh(input, {});
  mesh.Derived<CellMeasures>();
  mesh.Derived<Adjacency>();
  EXPECT_LT(MemoryLedger::HeldAnywhere(), 4096U);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
