#pragma once

#include "Analysis/Gradient/Gradient.h"
#include "Properties/Gradient.h"

namespace gyre {

/// The arrays that GyreGradient's properties ask for.
struct GradientRequest {
  /// Throws Error unless each has a name of its own.
  explicit GradientRequest(const GradientProperties& properties);

  /// Whether there is anything to compute, with a warning if not. Throws Error where the selected array does
  /// not have the components that a quantity needs.
  bool Suits(const std::string& array, int components) const;
  /// Collective.
  GradientResult Compute(Mesh& mesh, FieldInput field, ScalarType resultType) const;

  Location ResultLocation(Location ofField) const;
  /// The name of the last quantity that is wanted.
  const std::string& MainName() const;

  GradientProperties given;
  PerQuantity<bool> wanted;
  PerQuantity<std::string> names;
};

} // namespace gyre
