#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/Fields/SampledPlaces.h"
#include "Mesh/MeshInput.h"

#include <array>

namespace gyre {

/// The vectors whose parallelism defines a core: the velocity with the real eigenvector (Sujudi and Haimes
/// 1995), with the vorticity (Levy, Degani and Seginer 1990), or with the jerk (Roth and Peikert 1998).
enum class CoreVector : std::uint8_t {
  Velocity,
  Vorticity,
  Acceleration,
  RealEigenvector,
  SwirlEigenvector,
  /// J J u.
  Jerk,
  /// The gradient of the swirling strength. With the real eigenvector it gives the ridges of that strength
  /// (after Sahner, Weinkauf and Hege 2005), which do not depend on the observer's speed.
  SwirlGradient,
};

constexpr bool IsEigenvector(CoreVector vector) {
  return vector == CoreVector::RealEigenvector || vector == CoreVector::SwirlEigenvector;
}

/// A minimum of zero, or an angle of 90, turns that test off.
struct CoreThresholds {
  /// Swirling strength over its volume-weighted RMS.
  double minimumStrength = 0;
  /// Degrees between the line and J's real eigenvector.
  double maximumAngle = 90;
  /// In cells: each segment over its cell's extent in the segment's direction.
  double minimumLength = 0;
  int minimumPoints = 0;
  /// The mean along a core of its swirling strength over half its vorticity.
  double minimumRoundness = 0;
};

struct VortexCoreOptions {
  /// A core lies where these are parallel.
  std::array<CoreVector, 2> vectors{CoreVector::Velocity, CoreVector::RealEigenvector};
  std::array<double, 3> referenceVelocity{};
  /// Search only cells with swirl at a corner.
  bool preFilter = true;
  bool useBoundaryValues = true;
  /// Takes the motion of rotating frames off the velocity.
  bool isRelative = false;
  CoreThresholds thresholds;
  /// As CleanedVectors::gradientNoise; 0 where it is unknown.
  double gradientNoise = 0;
  /// Whether to find the radius and the circulation.
  bool measures = true;
  /// One more rank shares in joining and holding the cores for each time this many core points.
  double pointsOfOwner = 1 << 18;
  ScalarType resultType = ScalarType::Float64;
};

/// Why no core was found: the first step of the pipeline that left none.
enum class Shortfall : std::uint8_t { None, Numbers, Swirl, Roots, Angle, Length, Points, Roundness };

/// Each core is whole on one rank. Centres, and lines up to VortexCoreOptions::pointsOfOwner, are all on the
/// first.
struct VortexCoreResult {
  /// The mesh is a surface or one cell thick, so each core is one point.
  bool areCentres = false;
  HostArray positions;
  HostArray velocity;
  HostArray swirlingStrength;
  HostArray vorticity;
  HostArray qCriterion;
  HostArray lambda2;
  /// Without width unless the cores are measured.
  HostArray radius;
  HostArray circulation;
  /// Where each polyline lies in `connectivity`. A ring ends with its first point. A core has one more
  /// polyline for each periodic face that it passes, with the same id and length.
  HostArray offsets;
  HostArray connectivity;
  HostArray ids;
  HostArray lengths;
  SampledPlaces places;
  /// For each periodic coupling, the three rows of its rotation and then its shift.
  std::vector<std::array<double, 12>> periods;
  /// Set on the first rank only.
  Shortfall shortfall = Shortfall::None;
};

template <Device>
VortexCoreResult FindVortexCoresOn(Mesh& mesh, const FieldInput& velocity, const VortexCoreOptions& options);
template <>
VortexCoreResult FindVortexCoresOn<Device::Cpu>(Mesh& mesh, const FieldInput& velocity,
                                                const VortexCoreOptions& options);
template <>
VortexCoreResult FindVortexCoresOn<Device::Cuda>(Mesh& mesh, const FieldInput& velocity,
                                                 const VortexCoreOptions& options);

/// For a mesh of two or three dimensions. Collective. docs/vortex-cores.md describes the method.
inline VortexCoreResult FindVortexCores(Mesh& mesh, const FieldInput& velocity,
                                        const VortexCoreOptions& options) {
  return Dispatch([&](auto device) { return FindVortexCoresOn<device>(mesh, velocity, options); });
}

} // namespace gyre
