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

/// The same on all ranks.
struct SolveReport {
  /// Relative to the zero guess's, which comes first.
  std::vector<double> residuals;
  /// The constant taken from the source in each connected region that has no fixed value.
  std::vector<double> removedSources;
  /// The largest of them, as a share of all that flows in and out of its region.
  double removedShare = 0;
  bool reusedHierarchy = false;
  /// Inside a mesh with cell data: those that not exactly one other face matches.
  std::int64_t unpairedFaces = 0;
  bool isAllHoles = false;
};

/// An array that the input may have on its points, on its cells, on both, or not at all.
struct OptionalField {
  std::optional<FieldInput> onPoints;
  std::optional<FieldInput> onCells;
};

/// A field with holes where it is not finite, or where the mask is zero.
struct MaskedField {
  FieldInput values;
  OptionalField validMask;
};

struct PoissonResult {
  HostArray solution;
  SolveReport report;
};

} // namespace gyre
