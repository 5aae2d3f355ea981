#pragma once

#include "Toolkit/Linear/Iteration.h"

namespace gyre::GYRE_BACKEND {

/// A symmetric positive semidefinite matrix, with the coarser ones that solve it.
class Multigrid {
public:
  virtual ~Multigrid() = default;

  /// The matrix times a vector. Collective.
  virtual void Apply(Span<double> in, Span<double> out) const = 0;
  /// One cycle from a zero guess, which owns its work space. Making and running it are collective.
  virtual LinearMap MakeCycle() const = 0;
};

} // namespace gyre::GYRE_BACKEND
