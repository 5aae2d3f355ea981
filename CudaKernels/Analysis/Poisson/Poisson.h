#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"

/// The Poisson equation on a mesh. docs/poisson.md has the method.
namespace gyre {

struct PoissonInput {
  MaskedField source;
  bool isDirichlet = true;
  OptionalField boundaryValues;
  OptionalField fixedMask;
  OptionalField boundaryGradient;
};

template <Device>
PoissonResult SolvePoissonOn(Mesh& mesh, const PoissonInput& input, const SolveOptions& options);
template <>
PoissonResult SolvePoissonOn<Device::Cpu>(Mesh&, const PoissonInput&, const SolveOptions&);
template <>
PoissonResult SolvePoissonOn<Device::Cuda>(Mesh&, const PoissonInput&, const SolveOptions&);

/// Collective. The result is NaN in holes.
inline PoissonResult SolvePoisson(Mesh& mesh, const PoissonInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return SolvePoissonOn<device>(mesh, input, options); });
}

} // namespace gyre
