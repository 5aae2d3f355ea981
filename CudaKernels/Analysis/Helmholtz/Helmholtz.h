#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"

/// The Helmholtz decomposition of a vector field. docs/poisson.md has the method.
namespace gyre {

struct HelmholtzInput {
  MaskedField vectors;
  /// Whether the flow through the boundary stays in the solenoidal part, the potential being zero there.
  bool keepsThroughFlow = false;
};

struct HelmholtzResult {
  HostArray solenoidal;
  HostArray irrotational;
  PoissonResult potential;
  /// For a plane or axisymmetric mesh.
  std::optional<PoissonResult> streamFunction;
};

template <Device>
HelmholtzResult DecomposeOn(Mesh& mesh, const HelmholtzInput& input, const SolveOptions& options);
template <>
HelmholtzResult DecomposeOn<Device::Cpu>(Mesh&, const HelmholtzInput&, const SolveOptions&);
template <>
HelmholtzResult DecomposeOn<Device::Cuda>(Mesh&, const HelmholtzInput&, const SolveOptions&);

/// Collective. The result is NaN in holes.
inline HelmholtzResult Decompose(Mesh& mesh, const HelmholtzInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return DecomposeOn<device>(mesh, input, options); });
}

} // namespace gyre
