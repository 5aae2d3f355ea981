#include "Analysis/CellToPoint/CellToPoint.h"

#include "Toolkit/Derivatives/CellData/PointValues.h"

namespace gyre::GYRE_BACKEND {
namespace {

HostArray DeliverPointValues(DeviceMesh& mesh, const FieldInput& input) {
  const PointValues field(mesh, DeviceField(input, mesh, PointValues::SeamsFor(input.location, false)), true,
                          false);
  const FieldView<1> values = field.Values();
  DeviceResult result(mesh.InputCount(Location::Points), values.width, ScalarType::Float64);
  const RealRows out = result.Reals().Through(mesh.InputRows(Location::Points));
  ForEach(
      "store point values", mesh.UnlinkedView().pointCount, GYRE_LAMBDA(Index p) {
        for (int k = 0; k < values.width; ++k) {
          out.Set(p, k, values.RowAt(p)[k]);
        }
      });
  return result.DeliverField();
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::HostArray gyre::InterpolateToPointsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                             const FieldInput& field) {
  return GYRE_BACKEND::DeliverPointValues(GYRE_BACKEND::DeviceMesh::From(mesh), field);
}
