#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

namespace gyre {

template <Device>
HostArray InterpolateToPointsOn(Mesh& mesh, const FieldInput& field);
template <>
HostArray InterpolateToPointsOn<Device::Cpu>(Mesh& mesh, const FieldInput& field);
template <>
HostArray InterpolateToPointsOn<Device::Cuda>(Mesh& mesh, const FieldInput& field);

/// A cell field at the input's points, with the walls' own values on walls. Collective.
inline HostArray InterpolateToPoints(Mesh& mesh, const FieldInput& field) {
  return Dispatch([&](auto device) { return InterpolateToPointsOn<device>(mesh, field); });
}

} // namespace gyre
