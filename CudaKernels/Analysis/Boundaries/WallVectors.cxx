// Gives each wall face the vector beside it, for limiting streamlines to follow.

#include "Analysis/Boundaries/Boundaries.h"
#include "Analysis/Boundaries/CellValues.h"
#include "Core/Exec/Memory/DeviceResult.h"

namespace gyre::GYRE_BACKEND {
namespace {

HostArray AlongWalls(DeviceMesh& deviceMesh, const FieldInput& input, bool isRelative) {
  const MeshView mesh = deviceMesh.View();
  const DeviceField field(input, deviceMesh);
  const CellValues<3> valueIn(mesh, field);
  const RotatingFramesView frames = isRelative ? deviceMesh.Frames().Read() : RotatingFramesView();
  const auto relativeValueIn = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    return valueIn(c) - frames.Of(c).VelocityAt(VertexMean(mesh, cell, cell.CornerCount()));
  };
  const Copies& covers = deviceMesh.BoundaryCells();
  const Buffer<Vec3> innerBuffer = covers.sources.Fetch<Vec3>("read covered cells", relativeValueIn);
  const Span<const Vec3> inner = innerBuffer.Read();
  const Span<const Index> cells = covers.targets.Read();
  const RowMap inputCell = deviceMesh.InputRows(Location::Cells);
  DeviceResult result(mesh.cellCount, 3, ScalarType::Float64);
  const Span<Vec3> rows = result.Write<Vec3>();
  FillBytes(rows.Data(), 0, rows.Size() * sizeof(Vec3));
  ForEach(
      "take vectors along walls", cells.Count(), GYRE_LAMBDA(Index i) {
        rows[inputCell(cells[i])] = SquaredNorm(inner[i]) > 0 ? inner[i] : valueIn(cells[i]);
      });
  return result.Deliver();
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::HostArray gyre::VectorsAlongWallsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                           const FieldInput& vectors,
                                                                           bool isRelative) {
  return GYRE_BACKEND::AlongWalls(GYRE_BACKEND::DeviceMesh::From(mesh), vectors, isRelative);
}
