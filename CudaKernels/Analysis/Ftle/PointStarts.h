#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

namespace gyre {

constexpr int kPointStartWidth = 6;

template <Device>
HostArray FindPointStartsOn(Mesh& mesh);
template <>
HostArray FindPointStartsOn<Device::Cpu>(Mesh& mesh);
template <>
HostArray FindPointStartsOn<Device::Cuda>(Mesh& mesh);

/// Where a particle starts from each point, as kPointStartWidth doubles. Three are the point's place, which
/// merging may have changed. Three are the offset to the mean centre of its cells, if those lie to one side
/// of it, which tells apart the two points on either side of a thin plate. Collective.
inline HostArray FindPointStarts(Mesh& mesh) {
  return Dispatch([&](auto device) { return FindPointStartsOn<device>(mesh); });
}

} // namespace gyre
