#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"
#include "Toolkit/Time/Snapshot.h"

/// Pressure from velocity, by the pressure Poisson equation. docs/poisson.md has the method.
namespace gyre {

struct PressureInput {
  FieldInput velocity;
  /// The time steps for the derivative in time; null for a steady flow.
  const TimeStencil* stencil = nullptr;
  double density = 1;
  double viscosity = 0;
};

template <Device>
PoissonResult RecoverPressureOn(Mesh& mesh, const PressureInput& input, const SolveOptions& options);
template <>
PoissonResult RecoverPressureOn<Device::Cpu>(Mesh&, const PressureInput&, const SolveOptions&);
template <>
PoissonResult RecoverPressureOn<Device::Cuda>(Mesh&, const PressureInput&, const SolveOptions&);

/// Collective. The result is NaN in holes.
inline PoissonResult RecoverPressure(Mesh& mesh, const PressureInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return RecoverPressureOn<device>(mesh, input, options); });
}

} // namespace gyre
