#include "Runtime/MeshCache.h"
#include "DeviceTest.h"
#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Topology/Adjacency.h"
#include "SlicedCube.h"

#include <atomic>

#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

/// The cube, stretched by a factor. `reads` counts the reads of its connectivity.
MeshDescription StretchedCube(const SlicedCube& cube, double factor, std::atomic<int>& reads) {
  MeshDescription mesh{cube.input};
  mesh.input.points = HostColumn<double>(3);
  mesh.input.points.Append(
      cube.input.pointCount, [&cube, factor](std::size_t first, std::size_t rows, double* out) {
        cube.input.points.Read(first, rows, out);
        std::transform(out, out + 3 * rows, out, [factor](double x) { return factor * x; });
      });
  mesh.input.connectivity = HostColumn<Index>();
  mesh.input.connectivity.Append(cube.input.connectivity.Rows(),
                                 [&](std::size_t first, std::size_t rows, Index* out) {
                                   ++reads;
                                   cube.input.connectivity.Read(first, rows, out);
                                 });
  mesh.identity.AddNumber(MeshIdentity::kGeometry, factor);
  return mesh;
}

double VolumeOfMesh(DeviceMesh& mesh) {
  double volume = 0;
  for (const CellMeasure& cell : Download(mesh.Derived<CellMeasures>().stored)) {
    volume += cell.size;
  }
  return volume;
}

GYRE_DEVICE_TEST(MeshCache, AMovingMeshKeepsItsTopology) {
  for (const TestCells cells : {TestCells::Tetrahedra, TestCells::Mixed, TestCells::Polyhedra}) {
    const SlicedCube cube(cells, {0, 2, kSide});
    std::atomic<int> reads{0};
    std::shared_ptr<CachedMesh> held;
    EXPECT_FALSE(AcquireMesh(StretchedCube(cube, 1, reads), nullptr, held));
    const Adjacency* const adjacency = &DeviceMesh::From(*held->mesh).Derived<Adjacency>();
    EXPECT_GT(reads.exchange(0), 0);

    EXPECT_FALSE(AcquireMesh(StretchedCube(cube, 2, reads), nullptr, held));
    DeviceMesh& moved = DeviceMesh::From(*held->mesh);
    EXPECT_EQ(reads, 0);
    EXPECT_EQ(&moved.Derived<Adjacency>(), adjacency);
    EXPECT_NEAR(VolumeOfMesh(moved), 64, 1e-11);
    EXPECT_TRUE(AcquireMesh(StretchedCube(cube, 2, reads), nullptr, held));
  }
}

GYRE_DEVICE_TEST(MeshCache, ACellThatIsBlankedLaterHasNoNeighbours) {
  const SlicedCube cube(TestCells::Hexahedra, {0, kSide});
  std::atomic<int> reads{0};
  std::shared_ptr<CachedMesh> held;
  AcquireMesh(StretchedCube(cube, 1, reads), nullptr, held);
  DeviceMesh::From(*held->mesh).Derived<Adjacency>();

  MeshDescription blanked = StretchedCube(cube, 1, reads);
  blanked.input.cellFlags.AppendConstant(1, flag::kHidden);
  blanked.input.cellFlags.AppendConstant(cube.input.cellCount - 1, 0);
  blanked.identity.AddNumber(MeshIdentity::kLabels, 1);
  EXPECT_FALSE(AcquireMesh(blanked, nullptr, held));
  const std::vector<Index> neighbours =
      Download(DeviceMesh::From(*held->mesh).Derived<Adjacency>().table.items);
  EXPECT_EQ(std::count(neighbours.begin(), neighbours.end(), 0), 0);
}

GYRE_DEVICE_TEST(MeshIdentity, AnyChangedByteChangesItsOwnPartAlone) {
  std::vector<std::uint8_t> bytes(3 * kMebibyte + 5, 7);
  const auto fingerprint = [&] {
    HostColumn<std::uint8_t> column;
    column.AppendInPlace(bytes.size(), bytes.data());
    MeshIdentity identity;
    identity.AddBytes(MeshIdentity::kGeometry, column);
    identity.AddNumber(MeshIdentity::kTopology, 1);
    return identity.Fingerprint();
  };
  const MeshFingerprint before = fingerprint();
  for (const std::size_t at : {std::size_t{0}, kMebibyte - 1, kMebibyte, bytes.size() - 1}) {
    bytes[at] ^= 1;
    EXPECT_NE(fingerprint().geometry, before.geometry);
    EXPECT_EQ(fingerprint().topology, before.topology);
    bytes[at] ^= 1;
  }
  EXPECT_TRUE(fingerprint() == before);
}

GYRE_DEVICE_TEST(MeshIdentity, HashingDuringAnUploadGivesTheSameHash) {
  std::vector<std::uint8_t> bytes(3 * kMebibyte + 5);
  std::iota(bytes.begin(), bytes.end(), 0);
  HostColumn<std::uint8_t> whole;
  whole.AppendInPlace(bytes.size(), bytes.data());
  MeshIdentity apart;
  apart.AddBytes(MeshIdentity::kGeometry, whole);
  const std::uint64_t expected = apart.Hash(MeshIdentity::kGeometry);

  MeshIdentity fused;
  HostColumn<std::uint8_t> column;
  column.AppendConstant(7, 0);
  AppendHashing(column, whole, fused.AddBytes(MeshIdentity::kGeometry, whole));
  const std::vector<std::uint8_t> uploaded = Download(Upload(column));
  EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), uploaded.begin() + 7));
  // The array is not read again.
  std::fill(bytes.begin(), bytes.end(), 0);
  EXPECT_EQ(fused.Hash(MeshIdentity::kGeometry), expected);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
