#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"

/// The Helmholtz-Hodge decomposition of a vector field. The irrotational part is the gradient of a potential
/// that solves a Poisson equation with the field's divergence as source, and the solenoidal part is the rest.
namespace gyre {

struct HelmholtzInput {
  FieldInput vectors;
  /// Whether the flow through the boundary stays in the solenoidal part, the potential being zero there.
  bool keepsThroughFlow = false;
};

struct HelmholtzResult {
  HostArray solenoidal;
  HostArray irrotational;
  PoissonResult potential;
  /// Only a plane or axisymmetric mesh has one.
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
