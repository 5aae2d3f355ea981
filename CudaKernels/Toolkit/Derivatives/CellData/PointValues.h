#pragma once

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// A field of any width at the mesh's points, whether the input has it there or in the cells.
class PointValues {
public:
  /// How the field is to be loaded. Point values alone need not have the symmetries of the flow.
  static OnSeams SeamsFor(Location location, bool withGradients) {
    return location == Location::Points && !withGradients ? OnSeams::MergeCoincident : OnSeams::Merge;
  }

  /// Only a vector can have gradients. Collective.
  PointValues(DeviceMesh& mesh, DeviceField field, bool useBoundaryValues, bool withGradients);

  FieldView<1> Values() const { return values_; }
  const DeviceField& Field() const { return field_; }
  RealRows WriteGradients() { return AsRows(vectors_.gradients); }
  Span<const Mat3> Gradients() const { return vectors_.gradients.Read(); }

private:
  DeviceField field_;
  NodalVectors vectors_;
  Buffer<double> scalars_;
  FieldView<1> values_;
};

} // namespace gyre::GYRE_BACKEND
