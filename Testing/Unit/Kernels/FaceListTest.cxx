// Polyhedra in the layout of ParaView 5.13 and later, whichever ParaView the build is for.
#include "DeviceTest.h"
#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Two tetrahedra of volumes 1/6 and 1/3, as polyhedra that share face 0. The faces are wound either way.
struct Bipyramid {
  std::vector<double> points{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -2};
  std::vector<Index> offsets{0, 4, 8};
  std::vector<Index> connectivity{0, 1, 2, 3, 0, 1, 2, 4};
  std::vector<Index> cellOffsets{0, 4, 8};
  std::vector<Index> faceIds{3, 0, 1, 2, 0, 4, 5, 6};
  std::vector<Index> faceOffsets{0, 3, 6, 9, 12, 15, 18, 21};
  std::vector<Index> pointIds{0, 1, 2, 0, 1, 3, 1, 2, 3, 0, 2, 3, 0, 1, 4, 2, 1, 4, 0, 2, 4};

  MeshInput Input() const {
    MeshInput input;
    input.pointCount = input.listedPointCount = 5;
    input.cellCount = input.storedCellCount = 2;
    const auto add = [](HostColumn<Index>& column, const std::vector<Index>& values) {
      column.AppendInPlace(values.size(), values.data());
    };
    input.points.AppendInPlace(5, points.data());
    input.shapes.AppendConstant(2, static_cast<std::uint8_t>(Shape::Polyhedron));
    add(input.offsets, offsets);
    add(input.connectivity, connectivity);
    add(input.faceLists.cellOffsets, cellOffsets);
    add(input.faceLists.faceIds, faceIds);
    add(input.faceLists.faceOffsets, faceOffsets);
    add(input.faceLists.pointIds, pointIds);
    input.faceLists.parts = {{0, 2, 0}};
    input.describeCell = [](Index c) { return Text("Cell ", c); };
    return input;
  }
};

GYRE_DEVICE_TEST(FaceLists, CellsMayShareFaces) {
  DeviceMesh mesh(Bipyramid().Input(), {});
  const std::vector<CellMeasure> cells = Download(mesh.Derived<CellMeasures>().stored);
  EXPECT_NEAR(cells[0].size, 1.0 / 6, 1e-15);
  EXPECT_NEAR(cells[1].size, 1.0 / 3, 1e-15);
}

GYRE_DEVICE_TEST(FaceLists, BrokenListsAreRefused) {
  const std::vector<void (*)(Bipyramid&)> breaks{
      [](Bipyramid& b) { b.cellOffsets[2] = kNone; }, [](Bipyramid& b) { b.cellOffsets[1] = 8; },
      [](Bipyramid& b) { b.faceIds[5] = kNone; },     [](Bipyramid& b) { b.faceOffsets[5] = kNone; },
      [](Bipyramid& b) { b.faceOffsets[7] = 20; },    [](Bipyramid& b) { b.pointIds[20] = kNone; },
      [](Bipyramid& b) { b.pointIds[20] = 3; }};
  for (const auto& spoil : breaks) {
    Bipyramid cells;
    spoil(cells);
    EXPECT_THROW(DeviceMesh(cells.Input(), {}), Error);
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
