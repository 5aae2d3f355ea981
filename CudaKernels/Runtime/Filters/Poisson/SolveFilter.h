#pragma once

#include "Properties/SolveFilter.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Policy/PoissonPolicy.h"

namespace gyre {

/// The base of the filters that solve a Poisson equation.
class SolveFilter : public MeshFilter {
protected:
  explicit SolveFilter(SolveFilterProperties& properties) : MeshFilter(properties), properties_(properties) {}

  double EstimateCoreSeconds(Pipeline& pipeline) override;

  /// PrepareMesh(), as the first part of the progress.
  MeshWork PrepareSolve(Pipeline& pipeline, const ArrayChoice& array);
  SolveOptions OptionsFor(const MeshWork& work) const;

  /// The name of an optional array. Unset, it is that of its property.
  static std::string OptionalName(const ArrayChoice& array);
  /// For a field on cells, a point array will do too. Throws Error if the property names an array that is
  /// missing. Collective.
  OptionalField ReadOptional(const MeshWork& work, const ArrayChoice& array) const;
  /// The field and its mask. Collective.
  MaskedField ReadMasked(const MeshWork& work) const;

private:
  SolveFilterProperties& properties_;
};

} // namespace gyre
