#pragma once

#include "Mesh/MeshInput.h"

#include <optional>

/// The Poisson equation on a mesh, and what flows get from it. docs/poisson.md has the methods.
namespace gyre {

enum class PoissonSolver : std::uint8_t { Multigrid, Sor, Jacobi };

struct SolveOptions {
  PoissonSolver solver = PoissonSolver::Multigrid;
  double tolerance = 1e-8;
  int maximumIterations = 1000;
  ScalarType resultType = ScalarType::Float64;
};

/// The same on all ranks.
struct SolveReport {
  /// Relative to the zero guess's, which comes first.
  std::vector<double> residuals;
  /// The constant taken from the source in each connected region that has no fixed value.
  std::vector<double> removedSources;
  /// The largest of them, as a share of all that flows in and out of its region.
  double removedShare = 0;
  bool reusedHierarchy = false;
  /// Inside a mesh with cell data: those that not exactly one other face matches.
  std::int64_t unpairedFaces = 0;
  bool isAllHoles = false;
};

/// An array that the input may have on its points, on its cells, on both, or not at all.
struct OptionalField {
  std::optional<FieldInput> onPoints;
  std::optional<FieldInput> onCells;
};

/// A field with holes where it is not finite, or where the mask is zero.
struct MaskedField {
  FieldInput values;
  OptionalField validMask;
};

struct PoissonInput {
  MaskedField source;
  bool isDirichlet = true;
  OptionalField boundaryValues;
  OptionalField fixedMask;
  OptionalField boundaryGradient;
};

struct PoissonResult {
  HostArray solution;
  SolveReport report;
};

struct PressureInput {
  MaskedField velocity;
  /// Its derivative in time, where the flow is unsteady.
  std::optional<FieldInput> rate;
  double density = 1;
  double viscosity = 0;
};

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
PoissonResult SolvePoissonOn(Mesh& mesh, const PoissonInput& input, const SolveOptions& options);
template <>
PoissonResult SolvePoissonOn<Device::Cpu>(Mesh&, const PoissonInput&, const SolveOptions&);
template <>
PoissonResult SolvePoissonOn<Device::Cuda>(Mesh&, const PoissonInput&, const SolveOptions&);

template <Device>
PoissonResult RecoverPressureOn(Mesh& mesh, const PressureInput& input, const SolveOptions& options);
template <>
PoissonResult RecoverPressureOn<Device::Cpu>(Mesh&, const PressureInput&, const SolveOptions&);
template <>
PoissonResult RecoverPressureOn<Device::Cuda>(Mesh&, const PressureInput&, const SolveOptions&);

template <Device>
HelmholtzResult DecomposeOn(Mesh& mesh, const HelmholtzInput& input, const SolveOptions& options);
template <>
HelmholtzResult DecomposeOn<Device::Cpu>(Mesh&, const HelmholtzInput&, const SolveOptions&);
template <>
HelmholtzResult DecomposeOn<Device::Cuda>(Mesh&, const HelmholtzInput&, const SolveOptions&);

/// All three are collective. Their results are NaN in holes.
inline PoissonResult SolvePoisson(Mesh& mesh, const PoissonInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return SolvePoissonOn<device>(mesh, input, options); });
}

inline PoissonResult RecoverPressure(Mesh& mesh, const PressureInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return RecoverPressureOn<device>(mesh, input, options); });
}

inline HelmholtzResult Decompose(Mesh& mesh, const HelmholtzInput& input, const SolveOptions& options) {
  return Dispatch([&](auto device) { return DecomposeOn<device>(mesh, input, options); });
}

} // namespace gyre
