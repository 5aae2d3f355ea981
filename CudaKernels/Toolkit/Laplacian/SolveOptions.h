#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/MeshInput.h"

#include <optional>

/// What every Poisson solve is given, and what it reports.
namespace gyre {

enum class PoissonSolver : std::uint8_t { Multigrid, Sor, Jacobi };

struct SolveOptions {
  PoissonSolver solver = PoissonSolver::Multigrid;
  double tolerance = 1e-8;
  int maximumIterations = 1000;
  ScalarType resultType = ScalarType::Float64;
};

/// The report is the same on all ranks.
struct SolveReport {
  /// The residuals' 2-norms, relative to that of the zero guess, which comes first.
  std::vector<double> residuals;
  /// The constant subtracted from the source in each connected region without a Dirichlet condition.
  std::vector<double> removedSources;
  /// The largest such imbalance, relative to all that flows in and out of its region.
  double removedShare = 0;
  bool reusedHierarchy = false;
  /// For cell data: the interior faces that do not match exactly one other face.
  std::int64_t unpairedFaces = 0;
  bool isAllHoles = false;
};

/// An array that the input may have on its points, on its cells, on both, or not at all.
struct OptionalField {
  std::optional<FieldInput> onPoints;
  std::optional<FieldInput> onCells;
};

struct PoissonResult {
  HostArray solution;
  SolveReport report;
};

} // namespace gyre
