#pragma once

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// A field of any width at the mesh's points, whether the input has it there or in the cells.
class PointValues {
public:
  /// Only a vector can have gradients. Collective.
  PointValues(DeviceMesh& mesh, const FieldInput& input, bool useBoundaryValues, bool withGradients);

  FieldView<1> Values() const { return values_; }
  Span<const Mat3> Gradients() const { return vectors_.gradients.Read(); }

private:
  DeviceField field_;
  NodalVectors vectors_;
  Buffer<double> scalars_;
  FieldView<1> values_;
};

} // namespace gyre::GYRE_BACKEND
