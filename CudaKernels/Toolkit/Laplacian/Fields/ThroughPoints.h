#pragma once

#include "Toolkit/Laplacian/Fields/NodeResults.h"
#include "Toolkit/Laplacian/Problem.h"

namespace gyre::GYRE_BACKEND {

/// Finite volumes need faces that lie roughly across the lines between their cells' centres. In a thin layer
/// of tetrahedra they lie along them, and the scheme is unstable. Finite elements are not, so there cell data
/// is solved for on the points, and each cell takes the mean of its corners. All of this is collective.
class ThroughPoints {
public:
  ThroughPoints(DeviceMesh& mesh, const DiscreteLaplacian& cells);

  const DiscreteLaplacian& Points() const { return *points_; }

  /// The volume-weighted mean of the live cells around each node.
  Buffer<Vec3> ToPoints(Span<const Vec3> inCells) const;

  /// Both are as long as their layouts.
  Buffer<double> ToCells(const Buffer<double>& atNodes) const;
  Buffer<Vec3> ToCells(const Buffer<Vec3>& atNodes) const;

  /// Conditions, data and solution are those of the cells.
  Buffer<double> Solve(const ConditionsView& conditions, bool isDirichlet, const ProblemData& data,
                       const SolveOptions& options, SolveReport& report) const;

private:
  DeviceMesh& mesh_;
  const DiscreteLaplacian& cells_;
  std::shared_ptr<const DiscreteLaplacian> points_;
};

/// Whether a solve on this network has failed in a way that one through the points may not.
inline bool ShouldRetryThroughPoints(const DiscreteLaplacian& laplacian, const SolveReport& report,
                                     const SolveOptions& options) {
  return laplacian.location == Location::Cells && laplacian.isSkew && laplacian.dimension > 1 &&
         HasFailed(report, options);
}

} // namespace gyre::GYRE_BACKEND
