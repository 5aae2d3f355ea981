#include "Toolkit/Derivatives/CellData/PointValues.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<double> MoveScalarsToPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues) {
  const std::size_t width = field.Width();
  Buffer<double> rows(width * mesh.UnlinkedView().pointCount);
  const Span<double> out = rows.Write();
  for (int k = 0; k < field.Width(); ++k) {
    const NodalValues<1> nodal = MoveCellValuesToPoints<1>(mesh, field, k, useBoundaryValues);
    const Span<const Vec<1>> values = nodal.values.Read();
    ForEach(
        "store a component", values.Count(), GYRE_LAMBDA(Index p) { out[p * width + k] = values[p][0]; });
  }
  return rows;
}

} // namespace

PointValues::PointValues(DeviceMesh& mesh, DeviceField field, bool useBoundaryValues, bool withGradients)
    : field_(std::move(field)), values_(field_.Components<1>()) {
  if (field_.Where() == Location::Points) {
    vectors_.gradients = withGradients ? GradientsAtPoints(mesh, field_) : Buffer<Mat3>();
  } else if (field_.Width() == 3) {
    vectors_ = MoveCellVectorsToPoints(mesh, field_, useBoundaryValues);
    values_.values = AsField(vectors_.values).values;
  } else {
    scalars_ = MoveScalarsToPoints(mesh, field_, useBoundaryValues);
    values_.values = scalars_.Read().Data();
  }
}

} // namespace gyre::GYRE_BACKEND
