#include "Runtime/Input/Mesh/SamplePoints.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Input/Mesh/ArrayIdentity.h"

namespace gyre {
namespace {

void AppendPoints(const Dataset& block, const char* name, HostColumn<double>& points,
                  MeshIdentity& identity) {
  const std::int64_t count = block.Count(Location::Points);
  identity.AddNumber(MeshIdentity::kGeometry, static_cast<double>(count));
  if (count == 0) {
    return;
  }
  for (const GyrePlace place : {GYRE_POINTS, GYRE_X_COORDINATES, GYRE_Y_COORDINATES, GYRE_Z_COORDINATES}) {
    IdentifyArray(identity, MeshIdentity::kGeometry, block.Find(place));
  }
  if (block.HasPoints()) {
    const Array* stored = block.Find(GYRE_POINTS);
    if (stored == nullptr || stored->rows < count) {
      throw Error(Text("A grid of ", name, " has fewer points than its extent needs. Repair its source."));
    }
    AppendReals(points, *stored, count);
    return;
  }
  HostColumn<std::uint8_t> lattice;
  lattice.AppendInPlace(sizeof(GyreLattice), reinterpret_cast<const std::uint8_t*>(&block.lattice));
  identity.AddBytes(MeshIdentity::kGeometry, std::move(lattice));
  points.Append(count, [&block](std::size_t first, std::size_t rows, double* out) {
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(PointAt(block, static_cast<std::int64_t>(first + row)).items, 3, out + 3 * row);
    }
  });
}

} // namespace

HostColumn<double> ListPoints(const Data& data, const char* name, MeshIdentity& identity) {
  HostColumn<double> points(3);
  for (const auto& block : data.nodes) {
    AppendPoints(*block, name, points, identity);
  }
  return points;
}

} // namespace gyre
