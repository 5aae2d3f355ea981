#pragma once

#include "Core/Exec/Launch/LaunchGraph.h"
#include "Toolkit/Laplacian/FloatingRegions.h"
#include "Toolkit/Laplacian/SolveOptions.h"
#include "Toolkit/Linear/Multigrid.h"

namespace gyre::GYRE_BACKEND {

struct ProblemData {
  /// The source times each node's volume, with room for the ghosts.
  Buffer<double> source;
  /// The values of the fixed nodes, ghosts included, and zero elsewhere. Empty for zeros.
  Span<const double> fixedValues;
  /// Each boundary face's value if it is a Dirichlet face, and otherwise its outward normal derivative. Empty
  /// for zeros.
  Span<const Vec<1>> boundaryValues;
};

/// Whether a solve has diverged, or has stopped before its last iteration with most of the error left.
bool HasFailed(const SolveReport& report, const SolveOptions& options);

/// Throws Error if the solve has failed.
void RequireSolved(const SolveReport& report, const SolveOptions& options);

/// The Poisson equation with its kinds of boundary conditions and its multigrid hierarchy, to be solved for
/// any data. The non-orthogonal correction is part of the operator that the Krylov method applies, rather
/// than a deferred correction in an outer loop. Every method is collective.
class PoissonProblem {
public:
  PoissonProblem(std::shared_ptr<const DiscreteLaplacian> laplacian, Conditions conditions);

  const DiscreteLaplacian& Laplacian() const { return *laplacian_; }
  ConditionsView BoundaryConditions() const { return conditions_.Read(); }

  /// The solution at the nodes and their ghosts. Throws Error for data that is not finite.
  Buffer<double> Solve(ProblemData data, const SolveOptions& options, SolveReport& report);

  /// For many solves of few cycles each. It spends some vectors to spare each solve a new LaunchGraph.
  void KeepCycle();

private:
  LinearMap MakeCycle();
  LinearMap MakePreconditioner();

  std::shared_ptr<const DiscreteLaplacian> laplacian_;
  Conditions conditions_;
  FloatingRegions regions_;
  std::unique_ptr<Multigrid> multigrid_;
  /// Algebraic multigrid for a grid, built once the geometric cycles have been too slow.
  std::unique_ptr<Multigrid> fallback_;
  LaunchGraph graph_;
  /// Empty unless KeepCycle() has recorded one.
  LinearMap keptCycle_;
  bool isUsed_ = false;
};

} // namespace gyre::GYRE_BACKEND
