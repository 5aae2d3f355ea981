#include "Analysis/Ftle/PointStarts.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/PointSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The least offset, as a share of the mean distance to the centres. On the side of a box of cubes it is
/// 0.58. Across the thin cells at a wall it is far smaller, but so it is inside an uneven mesh, where it does
/// no harm.
constexpr double kOneSided = 1e-4;

HostArray FindStarts(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const auto sumAround = GYRE_LAMBDA(Index p) {
    Vec<5> sum{};
    mesh.ForEachCellAround(p, [&](Index c) {
      const Cell cell = mesh.CellAt(c);
      const Vec3 offset = VertexMean(mesh, cell, cell.CornerCount()) - mesh.Position(p);
      sum += {offset[0], offset[1], offset[2], Norm(offset), 1};
    });
    return sum;
  };
  const auto sums = SumAroundPoints<Vec<5>>("sum offsets on seams", deviceMesh.Groups(), sumAround);
  const auto sumAt = sums.Read();
  DeviceResult result(deviceMesh.InputCount(Location::Points), kPointStartWidth, ScalarType::Float64);
  const RealRows starts = result.Reals().Through(deviceMesh.InputRows(Location::Points));
  ForEach(
      "find the starts at points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Vec<5> sum = sumAt(p);
        const bool isOneSided = Norm(Vec3{sum[0], sum[1], sum[2]}) > kOneSided * sum[3];
        for (int k = 0; k < 3; ++k) {
          starts.Set(p, k, mesh.Position(p)[k]);
          starts.Set(p, 3 + k, isOneSided ? sum[k] / sum[4] : 0);
        }
      });
  deviceMesh.CopiesAt(Location::Points)
      .Apply<Vec3>(
          GYRE_LAMBDA(Index p) {
            return Vec3{starts.Get(p, 3), starts.Get(p, 4), starts.Get(p, 5)};
          },
          GYRE_LAMBDA(Index p, const Vec3& offset) {
            for (int k = 0; k < 3; ++k) {
              starts.Set(p, 3 + k, offset[k]);
            }
          });
  return result.Deliver();
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::HostArray gyre::FindPointStartsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh) {
  return GYRE_BACKEND::FindStarts(GYRE_BACKEND::DeviceMesh::From(mesh));
}
