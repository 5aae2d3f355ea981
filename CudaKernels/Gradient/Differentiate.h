#pragma once

#include "Exec/DeviceResult.h"
#include "Gradient/Gradient.h"
#include "Math/Mat.h"
#include "Mesh/DeviceField.h"
#include "Mesh/DeviceMesh.h"

/// The gradient for other algorithms to build on: it stays on the device.
namespace gyre::GYRE_BACKEND {

/// The gradients of N neighbouring components.
template <int N>
struct GradientRows {
  RealRows rows;

  GYRE_FN Mat<N> Get(Index row) const {
    Mat<N> gradient;
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      gradient[i] = {rows.Get(row, 3 * i), rows.Get(row, 3 * i + 1), rows.Get(row, 3 * i + 2)};
    }
    return gradient;
  }

  GYRE_FN void Set(Index row, const Mat<N>& gradient) const {
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      rows.Set(row, 3 * i, gradient[i][0]);
      rows.Set(row, 3 * i + 1, gradient[i][1]);
      rows.Set(row, 3 * i + 2, gradient[i][2]);
    }
  }
};

/// A weighted mean of gradients, on its way.
template <int N, class Real = double>
struct GradientSum {
  Mat<N, Real> sum;
  Real weight;

  GYRE_FN GradientSum& operator+=(const GradientSum& other) {
    sum += other.sum;
    weight += other.weight;
    return *this;
  }
  GYRE_FN Mat<N> Mean() const { return weight == 0 ? Mat<N>{} : sum / weight; }

  friend GYRE_FN GradientSum Transformed(const Rigid& transform, const GradientSum& total) {
    return {Transformed(transform, total.sum), total.weight};
  }
};

/// Fills every row of `out`, three columns a component, copies included. Collective.
void Differentiate(DeviceMesh& mesh, const DeviceField& field, const GradientScheme& scheme, RealRows out);

/// Those of a vector, by Green-Gauss. Collective.
inline Buffer<Mat3> GradientsAtPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues) {
  Buffer<Mat3> gradients(mesh.View().pointCount);
  Differentiate(mesh, field, {GradientMethod::GreenGauss, Location::Points, useBoundaryValues},
                RealRows(gradients.Write().Data(), ScalarType::Float64, 9));
  return gradients;
}

/// The two halves of Differentiate(), for N of 1 and 3. They leave zeros in the rows of copies.
template <int N>
void DifferentiatePointData(DeviceMesh& mesh, FieldView<N> field, const GradientScheme& scheme,
                            GradientRows<N> out);
template <int N>
void DifferentiateCellData(DeviceMesh& mesh, FieldView<N> field, Span<const std::uint8_t> carried,
                           const GradientScheme& scheme, GradientRows<N> out);

/// A cell vector's values at the points, given its gradients there. They are exact for a linear field, and
/// zero on a wall whose value is. Collective.
Buffer<Vec3> CellVectorsAtPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues,
                                 Span<const Mat3> gradients);

} // namespace gyre::GYRE_BACKEND
