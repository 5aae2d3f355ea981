#pragma once

#include "Exec/HostMemory.h"
#include "Mesh/MeshInput.h"

#include <array>

namespace gyre {

enum class GradientMethod : std::uint8_t { GreenGauss, LeastSquares, FiniteVolume };

struct GradientScheme {
  GradientMethod method = GradientMethod::GreenGauss;
  Location resultLocation = Location::Points;
  /// For cell data: walls that carry the field give the values on the faces they cover.
  bool useBoundaryValues = true;
};

/// All but the first need a field of three components.
enum class Quantity : std::uint8_t {
  Gradient,
  Divergence,
  Vorticity,
  QCriterion,
  Lambda2,
  SwirlingStrength,
  EigenHelicity,
};
constexpr int kQuantityCount = 7;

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
