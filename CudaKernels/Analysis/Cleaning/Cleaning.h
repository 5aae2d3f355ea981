#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

/// Cleans measured vectors. docs/measured-data.md has the methods.
namespace gyre {

struct CleaningOptions {
  /// Of the normalised median test; 0 is off.
  double outlierThreshold = 2;
  bool fillsHoles = true;
  /// A radius in cells; 0 is off, and a negative one is chosen from the data.
  double smoothing = 0;
  ScalarType resultType = ScalarType::Float64;
};

struct CleanedVectors {
  /// NaN where there is no data.
  HostArray vectors;
  /// Bytes of 0 or 1.
  HostArray isReplaced;
  HostArray isValid;
  /// The radius that was used, in cells.
  double smoothing = 0;
  /// The standard deviation of a component's noise, before smoothing.
  double noise = 0;
  /// That of an entry of the result's gradient once it is averaged over about two cells, as a share of the
  /// gradient's RMS.
  double gradientNoise = 0;
};

template <Device>
CleanedVectors CleanVectorsOn(Mesh& mesh, const FieldInput& vectors, const CleaningOptions& options);
template <>
CleanedVectors CleanVectorsOn<Device::Cpu>(Mesh&, const FieldInput&, const CleaningOptions&);
template <>
CleanedVectors CleanVectorsOn<Device::Cuda>(Mesh&, const FieldInput&, const CleaningOptions&);

/// Collective.
inline CleanedVectors CleanVectors(Mesh& mesh, const FieldInput& vectors, const CleaningOptions& options) {
  return Dispatch([&](auto device) { return CleanVectorsOn<device>(mesh, vectors, options); });
}

} // namespace gyre
