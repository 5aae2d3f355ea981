#pragma once

#include "Mesh/HostGrid.h"
#include "Mesh/MeshInput.h"

/// Piecewise linear interface calculation (PLIC) for several materials, by moment of fluid (Dyadechko and
/// Shashkov 2008) or by Youngs' method (1982).
namespace gyre {

enum class ReconstructionMethod : std::uint8_t { MomentOfFluid, Youngs };

/// One material's arrays, with a row for each cell of the mesh.
struct MaterialField {
  Index id;
  HostColumn<double> fractions;
  /// Only moment of fluid reads these.
  HostColumn<double> centroids;
};

struct ReconstructionOptions {
  ReconstructionMethod method = ReconstructionMethod::MomentOfFluid;
  /// A material with this fraction or less is left out of a cell.
  double smallestFraction = 0;
  /// Where no field is material 0, that material gets the remainder of each cell, if the remainder exceeds
  /// this.
  double smallestRest = 0;
  ScalarType resultType = ScalarType::Float64;
};

/// For each cell of an output: its material, and the mesh's cell that it came from.
struct CellLabels {
  HostArray materials;
  HostArray origins;
};

struct Reconstruction {
  /// The mesh's own points, then those of the cuts; the cells of one material, then the pieces of the others.
  HostGrid pieces;
  CellLabels ofPieces;
  /// Polygons, or segments in 2D, on points of their own. Each lies in front of its material.
  HostGrid interfaces;
  CellLabels ofInterfaces;
  HostArray normals;
  /// Whether moment of fluid gave way to Youngs' method, because the centroids do not belong to these cells.
  bool hasMisplacedCentroids = false;
};

template <Device>
Reconstruction ReconstructOn(Mesh& mesh, const std::vector<MaterialField>& fields,
                             const ReconstructionOptions& options);
template <>
Reconstruction ReconstructOn<Device::Cpu>(Mesh& mesh, const std::vector<MaterialField>& fields,
                                          const ReconstructionOptions& options);
template <>
Reconstruction ReconstructOn<Device::Cuda>(Mesh& mesh, const std::vector<MaterialField>& fields,
                                           const ReconstructionOptions& options);

/// Collective. The fields' ids ascend. docs/volume-fractions.md describes the methods.
inline Reconstruction Reconstruct(Mesh& mesh, const std::vector<MaterialField>& fields,
                                  const ReconstructionOptions& options) {
  return Dispatch([&](auto device) { return ReconstructOn<device>(mesh, fields, options); });
}

} // namespace gyre
