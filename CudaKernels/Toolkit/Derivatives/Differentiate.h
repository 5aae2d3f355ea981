#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Math/Mat.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Derivatives/GradientScheme.h"

/// Gradients that stay on the device, for other algorithms to build on.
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

/// The sums for a weighted mean of gradients.
template <int N, class Real = double>
struct GradientSum {
  Mat<N, Real> sum;
  Real weight;

  GYRE_FN GradientSum& operator+=(const GradientSum& other) {
    sum += other.sum;
    weight += other.weight;
    return *this;
  }
  /// Weights a gradient by its cell's size. The lower limit gives a point that has only flat cells their
  /// plain mean.
  GYRE_FN static GradientSum OfCell(const Mat<N, Real>& gradient, double size) {
    return {gradient * Max(size, 1e-150), Max(size, 1e-150)};
  }

  GYRE_FN Mat<N> Mean() const { return weight == 0 ? Mat<N>{} : sum / weight; }

  friend GYRE_FN GradientSum Transformed(const Rigid& transform, const GradientSum& total) {
    return {Transformed(transform, total.sum), total.weight};
  }
};

/// A cell's one gradient, at any of its corners.
template <int N>
struct GradientOfCell {
  Span<const Mat<N>> inCells;

  GYRE_FN GradientSum<N> operator()(Index c, Index /*corner*/) const { return {inCells[c], 1}; }
};

/// Fills every row of `out`, three columns a component, copies included. Collective.
void Differentiate(DeviceMesh& mesh, const DeviceField& field, const GradientScheme& scheme, RealRows out);

/// Gives each copy of a point or cell the gradient of its original. Collective.
void CopyGradients(const Copies& copies, int components, RealRows gradients);

inline RealRows AsRows(Buffer<Mat3>& gradients) {
  return {gradients.Write().Data(), ScalarType::Float64, 9};
}

/// The Green-Gauss gradients of a vector at the points. Collective.
inline Buffer<Mat3> GradientsAtPoints(DeviceMesh& mesh, const DeviceField& field) {
  Buffer<Mat3> gradients(mesh.View().pointCount);
  Differentiate(mesh, field, {GradientMethod::GreenGauss, Location::Points}, AsRows(gradients));
  return gradients;
}

/// The two halves of Differentiate(), for N of 1 and 3. They leave zeros in the rows of copies.
template <int N>
void DifferentiatePointData(DeviceMesh& mesh, FieldView<N> field, const GradientScheme& scheme,
                            GradientRows<N> out);
template <int N>
void DifferentiateCellData(DeviceMesh& mesh, FieldView<N> field, Span<const std::uint8_t> carried,
                           const GradientScheme& scheme, GradientRows<N> out);

template <int N>
struct NodalValues {
  Buffer<Vec<N>> values;
  Buffer<Mat<N>> gradients;
};
using NodalVectors = NodalValues<3>;

/// Interpolates N components of a cell field to the mesh's points, for N of 1 and 3. It is exact for a linear
/// field, and gives zero on a wall whose value is zero. Collective.
template <int N>
NodalValues<N> MoveCellValuesToPoints(DeviceMesh& mesh, const DeviceField& field, int first,
                                      bool useBoundaryValues);

/// The same for a velocity, whose gradients get the hoop terms. Collective.
NodalVectors MoveCellVectorsToPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues);

} // namespace gyre::GYRE_BACKEND
