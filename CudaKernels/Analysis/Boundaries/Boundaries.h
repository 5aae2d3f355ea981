#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

/// What front ends ask of the boundary model.
namespace gyre {

/// This rank's boundary faces and interior patches, each with points of its own.
struct BoundarySurface {
  HostArray positions;
  HostArray offsets;
  HostArray connectivity;
  /// For each face, its BoundaryKind, and its patch or kNone.
  HostArray kinds;
  HostArray patches;
};

template <Device>
BoundarySurface ExtractBoundariesOn(Mesh& mesh);
template <>
BoundarySurface ExtractBoundariesOn<Device::Cpu>(Mesh& mesh);
template <>
BoundarySurface ExtractBoundariesOn<Device::Cuda>(Mesh& mesh);

inline BoundarySurface ExtractBoundaries(Mesh& mesh) {
  return Dispatch([&](auto device) { return ExtractBoundariesOn<device>(mesh); });
}

template <Device>
HostArray VectorsAlongWallsOn(Mesh& mesh, const FieldInput& vectors, bool isRelative);
template <>
HostArray VectorsAlongWallsOn<Device::Cpu>(Mesh& mesh, const FieldInput& vectors, bool isRelative);
template <>
HostArray VectorsAlongWallsOn<Device::Cuda>(Mesh& mesh, const FieldInput& vectors, bool isRelative);

/// A row for each cell, of which those of boundary cells count: the vector in the cell that it covers, with
/// `isRelative` in that cell's frame. Where that is zero, as a wall shear stress is, the boundary cell's own.
/// Collective.
inline HostArray VectorsAlongWalls(Mesh& mesh, const FieldInput& vectors, bool isRelative) {
  return Dispatch([&](auto device) { return VectorsAlongWallsOn<device>(mesh, vectors, isRelative); });
}

template <Device>
std::vector<Index> FindJumpsOn(Mesh& mesh, const FieldInput& field, const std::vector<Index>& patches);
template <>
std::vector<Index> FindJumpsOn<Device::Cpu>(Mesh& mesh, const FieldInput& field,
                                            const std::vector<Index>& patches);
template <>
std::vector<Index> FindJumpsOn<Device::Cuda>(Mesh& mesh, const FieldInput& field,
                                             const std::vector<Index>& patches);

/// The coupled patches across which the field changes far more than it does beside them, so that it cannot
/// share their symmetry. Collective.
inline std::vector<Index> FindJumps(Mesh& mesh, const FieldInput& field, const std::vector<Index>& patches) {
  return Dispatch([&](auto device) { return FindJumpsOn<device>(mesh, field, patches); });
}

template <Device>
bool DoPiecesDifferOn(Mesh& mesh, const FieldInput& field);
template <>
bool DoPiecesDifferOn<Device::Cpu>(Mesh& mesh, const FieldInput& field);
template <>
bool DoPiecesDifferOn<Device::Cuda>(Mesh& mesh, const FieldInput& field);

/// Whether a cell field has more than one value in some regrouped polyhedron, as one computed on its pieces
/// has. Collective.
inline bool DoPiecesDiffer(Mesh& mesh, const FieldInput& field) {
  return Dispatch([&](auto device) { return DoPiecesDifferOn<device>(mesh, field); });
}

} // namespace gyre
