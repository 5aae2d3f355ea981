#pragma once

#include "Toolkit/Linear/Iteration.h"

namespace gyre::GYRE_BACKEND {

/// A symmetric positive semidefinite matrix, with its multigrid hierarchy.
class Multigrid {
public:
  virtual ~Multigrid() = default;

  /// The matrix times a vector. Collective.
  virtual void Apply(Span<double> in, Span<double> out) const = 0;
  /// The preconditioner: one cycle from a zero guess. It owns its work space. Making and running it are
  /// collective.
  virtual LinearMap MakeCycle() const = 0;
};

} // namespace gyre::GYRE_BACKEND
