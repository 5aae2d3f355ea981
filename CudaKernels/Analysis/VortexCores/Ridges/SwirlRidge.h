#pragma once

#include "Core/Math/Mat.h"
#include "Mesh/Topology/Sheet.h"

namespace gyre::GYRE_BACKEND {

/// What it takes to find the ridges of the swirling strength, at each point of the mesh.
struct SwirlRidge {
  /// The velocity gradient, smoothed as far as its noise asks.
  Buffer<Mat3> gradients;
  /// The gradient of its swirling strength.
  Buffer<Vec3> slopes;
  /// The greater of that strength's two curvatures across the axis of swirl. It is negative on a ridge.
  Buffer<double> curvatures;
};

/// One pass of smoothing, of half a cell squared in variance. Collective.
Buffer<Mat3> SmoothGradients(const DeviceMesh& mesh, Span<const Mat3> gradients);

/// `knownNoise` is the deviation of an entry of the gradient as cleaning has measured it, or 0. Collective.
SwirlRidge PrepareSwirlRidge(DeviceMesh& mesh, const SheetView& sheet, Span<const Mat3> gradients,
                             double knownNoise);

} // namespace gyre::GYRE_BACKEND
