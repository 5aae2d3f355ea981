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

  /// Unset, an optional array has the name of its property. For a field on cells, a point array will do too.
  /// Throws Error if the property names an array that is missing. Collective.
  static OptionalField ReadOptional(const MeshWork& work, const ArrayChoice& array);

private:
  SolveFilterProperties& properties_;
};

} // namespace gyre
