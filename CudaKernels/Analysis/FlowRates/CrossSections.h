#pragma once

#include "Analysis/FlowRates/FlowRates.h"
#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Walls/Quadrature.h"

namespace gyre::GYRE_BACKEND {

/// The linear function with a cell's Green-Gauss gradient, through the mean of its corners.
template <int N, class ValueOf>
GYRE_COLD_FN Vec<N> InterpolateLinearly(const MeshView& mesh, const Cell& cell, const Vec3& position,
                                        const ValueOf& valueOf) {
  const GreenGauss<N> sums = IntegrateOverCell<N>(mesh, cell, [&](Index p) {
    return Sample<N>{mesh.Position(p), valueOf(p)};
  });
  const int count = cell.CornerCount();
  const Vec<N> first = valueOf(cell[0]);
  Vec<N> mean{};
  for (int k = 1; k < count; ++k) {
    mean += (valueOf(cell[k]) - first) / count;
  }
  return first + mean +
         (sums.size == 0 ? Vec<N>{} : sums.ofValues * (position - VertexMean(mesh, cell, count)));
}

/// Quadrature points of degree 2 on the parts of the cutters that lie in this rank's cells. The `item` of a
/// point is its surface.
Buffer<QuadraturePoint> CutCells(DeviceMesh& mesh, const std::vector<Cutter>& cutters);

/// A row for each point. The field is linear within a cell, or a high-order cell's polynomial. Collective.
Buffer<double> ValuesInCells(DeviceMesh& mesh, const DeviceField& field, Span<const QuadraturePoint> points);

} // namespace gyre::GYRE_BACKEND
