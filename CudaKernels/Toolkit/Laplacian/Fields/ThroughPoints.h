#pragma once

#include "Toolkit/Laplacian/Fields/NodeResults.h"
#include "Toolkit/Laplacian/Problem.h"

namespace gyre::GYRE_BACKEND {

/// The finite element fallback for cell data. Finite volumes need faces that are roughly normal to the lines
/// between their cells' centres. In a thin layer of tetrahedra they are nearly parallel to them, and the
/// scheme is unstable. There the equation is solved on the points, and each cell takes the mean of its
/// corners. Every method is collective.
class ThroughPoints {
public:
  ThroughPoints(DeviceMesh& mesh, const DiscreteLaplacian& cells);

  const DiscreteLaplacian& Points() const { return *points_; }

  /// The volume-weighted mean of the live cells around each node.
  Buffer<Vec3> ToPoints(Span<const Vec3> inCells) const;

  /// The mean over each cell's corners. The argument and the result include their ghosts.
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

/// Whether a finite volume solve has failed where finite elements may succeed.
inline bool ShouldRetryThroughPoints(const DiscreteLaplacian& laplacian, const SolveReport& report,
                                     const SolveOptions& options) {
  return laplacian.location == Location::Cells && laplacian.isSkew && laplacian.dimension > 1 &&
         HasFailed(report, options);
}

} // namespace gyre::GYRE_BACKEND
