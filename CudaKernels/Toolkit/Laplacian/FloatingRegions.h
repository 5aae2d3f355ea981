#pragma once

#include "Toolkit/Laplacian/Conditions.h"

namespace gyre::GYRE_BACKEND {

/// The connected regions in which nothing is held, so that the solution has a free constant. They have the
/// same numbers on all ranks, and all of this is collective.
class FloatingRegions {
public:
  FloatingRegions(const DiscreteLaplacian& laplacian, const ConditionsView& conditions);

  Index Count() const { return count_; }

  /// What was taken from each region: for each unit of volume, and as a share of the load's magnitudes.
  struct Removed {
    std::vector<double> densities;
    std::vector<double> shares;
  };

  /// Makes the load sum to zero in each region by taking away a constant times the volumes.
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
