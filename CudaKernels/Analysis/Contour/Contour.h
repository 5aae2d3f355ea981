#pragma once

#include "Toolkit/Isosurface/CutSurface.h"

namespace gyre {

/// Those after Magnitude follow from the gradient of a velocity.
enum class ContourQuantity : std::uint8_t {
  Array,
  Magnitude,
  QCriterion,
  Lambda2,
  VorticityMagnitude,
  SwirlingStrength,
  /// Its magnitude.
  Liutex,
  Omega
};

struct ContourOptions {
  ContourQuantity quantity = ContourQuantity::Array;
  /// Without any, one is chosen.
  std::vector<double> levels;
  bool useBoundaryValues = true;
  bool wantsLevels = false;
  /// Whether to give the field itself at the surface's points.
  bool wantsField = false;
  bool wantsGradients = false;
  /// The relative spacing of the field's type in the input.
  double roundoff = 0;
  ScalarType resultType = ScalarType::Float64;
  CutOptions cut;
};

struct ContourResult {
  CutSurface surface;
  HostArray levels;
  HostArray field;
  /// Of the quantity.
  HostArray gradients;
  /// The levels that were given or chosen. There is none to choose in a uniform quantity, or in a criterion
  /// that shows no vortex.
  std::vector<double> usedLevels;
  /// The quantity's range.
  double low = 0;
  double high = 0;
};

template <Device>
ContourResult FindContourOn(Mesh& mesh, const FieldInput& field, const ContourOptions& options);
template <>
ContourResult FindContourOn<Device::Cpu>(Mesh& mesh, const FieldInput& field, const ContourOptions& options);
template <>
ContourResult FindContourOn<Device::Cuda>(Mesh& mesh, const FieldInput& field, const ContourOptions& options);

/// Cell values are first interpolated to the points, as for streamlines. Collective.
inline ContourResult FindContour(Mesh& mesh, const FieldInput& field, const ContourOptions& options) {
  return Dispatch([&](auto device) { return FindContourOn<device>(mesh, field, options); });
}

} // namespace gyre
