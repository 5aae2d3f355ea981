#pragma once

#include "Toolkit/Laplacian/Conditions.h"

namespace gyre::GYRE_BACKEND {

/// The connected regions without a Dirichlet condition. Each is a pure Neumann problem, and adds a constant
/// to the matrix's null space. They have the same numbers on all ranks, and every method is collective.
class FloatingRegions {
public:
  FloatingRegions(const DiscreteLaplacian& laplacian, const ConditionsView& conditions);

  Index Count() const { return count_; }

  /// What was subtracted in each region: per unit volume, and relative to the right-hand side's 1-norm there.
  struct Removed {
    std::vector<double> densities;
    std::vector<double> shares;
  };

  /// Enforces the compatibility condition: subtracts a uniform source, so that the right-hand side sums to
  /// zero in each region.
  Removed MakeCompatible(Span<double> rhs) const;
  /// Makes the volume mean zero in each region.
  void RemoveMean(Span<double> solution) const;

private:
  const DiscreteLaplacian& laplacian_;
  /// kNone outside these regions. Empty without any.
  Buffer<Index> labels_;
  Index count_ = 0;
  std::vector<double> volumes_;
};

} // namespace gyre::GYRE_BACKEND
