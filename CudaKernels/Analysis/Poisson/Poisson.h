#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"

/// The Poisson equation on a mesh, with Dirichlet, Neumann or mixed conditions. Toolkit/Laplacian has the
/// discretisation and the solver.
namespace gyre {

struct PoissonInput {
  FieldInput source;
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
