#include "Analysis/FlowRates/CrossSections.h"
#include "Toolkit/Walls/NeighbourFit.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The reconstruction keeps each cell's mean, as a finite-volume solver's does.
template <int N>
void ReconstructCellData(DeviceMesh& mesh, const DeviceField& field, int first,
                         Span<const QuadraturePoint> points, Span<double> out) {
  const NearSamples<N> nearby(mesh, field, first, mesh.Derived<CellMeasures>().Read());
  const SparseSamples<N> samples = nearby.Read();
  const Span<const std::uint8_t> carried = field.Carried();
  const std::size_t width = field.Width();
  ForEach(
      "reconstruct cell data", points.Count(), GYRE_LAMBDA(Index i) {
        const Index c = points[i].cell;
        const Sample<N> own = samples.OfCell(c);
        StoreValue(own.value + FitToFaceNeighbours(samples, c) * (points[i].position - own.position),
                   carried.Empty() || carried[c] != 0, &out[i * width + first]);
      });
}

template <int N>
void InterpolatePointData(DeviceMesh& deviceMesh, const DeviceField& field, int first,
                          Span<const QuadraturePoint> points, Span<double> out) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  const FieldView<N> values = field.Components<N>(first);
  const Span<const std::uint8_t> carried = field.Carried();
  const std::size_t width = field.Width();
  ForEach(
      "interpolate point data", points.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(points[i].cell);
        const WholeCell whole = highOrder.WholeOf(points[i].cell);
        const auto valueOf = [&](Index p) { return values[p]; };
        StoreValue(whole.element == nullptr
                       ? InterpolateLinearly<N>(mesh, cell, points[i].position, valueOf)
                       : EvaluatePolynomial<N>(highOrder.basis, whole, points[i].reference, valueOf).value,
                   carried.Empty() || carried[cell[0]] != 0, &out[i * width + first]);
      });
}

} // namespace

Buffer<double> ValuesInCells(DeviceMesh& mesh, const DeviceField& field, Span<const QuadraturePoint> points) {
  Buffer<double> values(points.Size() * field.Width());
  ForEachComponentGroup(field.Width(), [&](auto width, int first) {
    (field.Where() == Location::Cells
         ? ReconstructCellData<width>
         : InterpolatePointData<width>)(mesh, field, first, points, values.Write());
  });
  return values;
}

} // namespace gyre::GYRE_BACKEND
