#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"
#include "Toolkit/Derivatives/GradientScheme.h"

#include <array>

namespace gyre {

/// All quantities but the gradient need a field of three components.
enum class Quantity : std::uint8_t {
  Gradient,
  Divergence,
  Vorticity,
  QCriterion,
  Lambda2,
  SwirlingStrength,
  EigenHelicity,
  Liutex,
  Omega,
};
constexpr int kQuantityCount = 9;

template <class T>
struct PerQuantity : std::array<T, kQuantityCount> {
  T& Of(Quantity quantity) { return (*this)[static_cast<int>(quantity)]; }
  const T& Of(Quantity quantity) const { return (*this)[static_cast<int>(quantity)]; }
};

struct GradientOptions {
  GradientScheme scheme;
  PerQuantity<bool> wanted{{true}};
  ScalarType resultType = ScalarType::Float64;
};

struct GradientResult {
  /// One row for each point or cell of the mesh. Column 3 i + j of the gradient is du_i/dx_j.
  PerQuantity<HostArray> arrays;
};

template <Device>
GradientResult ComputeGradientOn(Mesh& mesh, const FieldInput& field, const GradientOptions& options);
template <>
GradientResult ComputeGradientOn<Device::Cpu>(Mesh& mesh, const FieldInput& field,
                                              const GradientOptions& options);
template <>
GradientResult ComputeGradientOn<Device::Cuda>(Mesh& mesh, const FieldInput& field,
                                               const GradientOptions& options);

/// Collective. docs/gradient.md describes the methods.
inline GradientResult ComputeGradient(Mesh& mesh, const FieldInput& field, const GradientOptions& options) {
  return Dispatch([&](auto device) { return ComputeGradientOn<device>(mesh, field, options); });
}

} // namespace gyre
