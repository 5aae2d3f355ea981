#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"
#include "Toolkit/Shapes/Text/Shapes.h"

/// Volume fractions and centroids of materials that are given as shapes (Ha 2018), by exact clipping or by
/// sampling.
namespace gyre {

struct FractionOptions {
  /// 0 for the exact method.
  Index samplesPerCell = 0;
  std::uint64_t seed = 0;
  bool computesCentroids = true;
  ScalarType resultType = ScalarType::Float64;
};

/// Each array has a row for each cell of the mesh.
struct FractionResult {
  /// One array for each of ShapeList::materials.
  std::vector<HostArray> fractions;
  std::vector<HostArray> centroids;
  HostArray materialCounts;
  HostArray dominantMaterials;
  /// The sum over all ranks.
  double testedSamples = 0;
  std::vector<std::string> warnings;
};

template <Device>
FractionResult ComputeFractionsOn(Mesh& mesh, const ShapeList& shapes,
                                  const std::vector<PolygonSoup>& surfaces, const FractionOptions& options);
template <>
FractionResult ComputeFractionsOn<Device::Cpu>(Mesh& mesh, const ShapeList& shapes,
                                               const std::vector<PolygonSoup>& surfaces,
                                               const FractionOptions& options);
template <>
FractionResult ComputeFractionsOn<Device::Cuda>(Mesh& mesh, const ShapeList& shapes,
                                                const std::vector<PolygonSoup>& surfaces,
                                                const FractionOptions& options);

/// Collective; all ranks give the same shapes and surfaces. docs/volume-fractions.md describes the methods.
inline FractionResult ComputeFractions(Mesh& mesh, const ShapeList& shapes,
                                       const std::vector<PolygonSoup>& surfaces,
                                       const FractionOptions& options) {
  return Dispatch([&](auto device) { return ComputeFractionsOn<device>(mesh, shapes, surfaces, options); });
}

} // namespace gyre
