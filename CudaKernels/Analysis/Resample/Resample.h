#pragma once

#include "Mesh/Fields/CarriedValues.h"

#include <array>

namespace gyre {

/// Sample (i, j, k) lies at origin + (first + (i, j, k)) * spacing.
struct SampleLattice {
  Index counts[3] = {};
  Index first[3] = {};
  double origin[3] = {};
  double spacing[3] = {};

  constexpr Index Count() const { return counts[0] * counts[1] * counts[2]; }
  constexpr double Coordinate(int axis, Index i) const {
    return origin[axis] + (first[axis] + i) * spacing[axis];
  }
};

/// Where this rank wants values. They may lie in any rank's cells.
struct SamplePoints {
  /// If there are none, the lattice has them.
  HostColumn<double> listed{3};
  SampleLattice lattice;
  /// How far outside the mesh a point may lie, beyond what rounding explains.
  double tolerance = 0;
  /// Points inside cells are located and weighed in single precision.
  bool isSingle = false;
  /// A hash of the mesh, and of all this on all ranks. While it stays the same, no point is located again.
  std::uint64_t identity = 0;
};

struct SampledValues {
  /// Bytes: 1 at each point in the mesh. The others have zeros in all arrays.
  HostArray isValid;
  Index validCount = 0;
  /// With a cell for each point.
  CarriedValues carried;
};

template <Device>
SampledValues ResampleOn(Mesh& mesh, const SamplePoints& points, const CarriedRequest& carried);
template <>
SampledValues ResampleOn<Device::Cpu>(Mesh& mesh, const SamplePoints& points, const CarriedRequest& carried);
template <>
SampledValues ResampleOn<Device::Cuda>(Mesh& mesh, const SamplePoints& points, const CarriedRequest& carried);

/// Collective.
inline SampledValues Resample(Mesh& mesh, const SamplePoints& points, const CarriedRequest& carried) {
  return Dispatch([&](auto device) { return ResampleOn<device>(mesh, points, carried); });
}

/// The least and the greatest x, then y, then z.
using AxisRanges = std::array<double, 6>;

template <Device>
AxisRanges BoundPointsOn(Mesh& mesh);
template <>
AxisRanges BoundPointsOn<Device::Cpu>(Mesh& mesh);
template <>
AxisRanges BoundPointsOn<Device::Cuda>(Mesh& mesh);

/// Of all ranks' points. Collective.
inline AxisRanges BoundPoints(Mesh& mesh) {
  return Dispatch([&](auto device) { return BoundPointsOn<device>(mesh); });
}

} // namespace gyre
