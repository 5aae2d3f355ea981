#include "Toolkit/Laplacian/Problem.h"

#include "Toolkit/Linear/AlgebraicMultigrid.h"
#include "Toolkit/Linear/RecordedCycle.h"

#include "Toolkit/Laplacian/Grid/GridMultigrid.h"
#include "Toolkit/Laplacian/NonOrthogonalCorrection.h"
#include "Toolkit/Laplacian/Relaxation.h"
#include "Toolkit/Linear/RowSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Write>
GYRE_FN void WriteRow(const LaplacianView& laplacian, const ConditionsView& conditions, Index i,
                      Write& write) {
  if (conditions.IsFree(i)) {
    double diagonal = conditions.DirichletConductanceAt(laplacian, i);
    laplacian.ForEachLink(i, [&](const NodeLink& link) {
      diagonal += link.other == i ? 0 : link.conductance;
      if (link.other != i && conditions.IsFree(link.other)) {
        write(link.other, -link.conductance);
      }
    });
    write(i, diagonal);
  }
}

/// Minus the Laplacian times the volumes, among the unknowns and without the non-orthogonal correction.
CsrMatrix AssembleMatrix(const DiscreteLaplacian& laplacian, const ConditionsView& conditions) {
  const LaplacianView view = laplacian.Read();
  const Index rows = laplacian.layout.Owned();
  if (laplacian.isCoupled || laplacian.hasMortars) {
    // Several links may lead to one node, or to its images.
    return SumRows(
        "assemble matrix", rows, 2 + laplacian.conductances.columns.Count() / std::max(rows, 1),
        GYRE_LAMBDA(Index i, RowAccumulator & sum) { WriteRow(view, conditions, i, sum); });
  }
  return ListRows(
      "assemble matrix", rows,
      GYRE_LAMBDA(Index i, RowWriter & write) { WriteRow(view, conditions, i, write); });
}

/// Turns the source into the right-hand side, in place, by adding the Dirichlet and Neumann data.
void MakeRhs(const DiscreteLaplacian& laplacian, const ConditionsView& conditions, ProblemData& data) {
  const LaplacianView view = laplacian.Read();
  const Span<double> rhs = data.source.Write();
  const Span<const double> fixedValues = data.fixedValues;
  const Span<const Vec<1>> boundaryValues = data.boundaryValues;
  ForEach(
      "make right-hand side", laplacian.layout.Owned(), GYRE_LAMBDA(Index i) {
        double sum = -rhs[i];
        if (!fixedValues.Empty()) {
          view.ForEachLink(i,
                           [&](const NodeLink& link) { sum += link.conductance * fixedValues[link.other]; });
        }
        if (!boundaryValues.Empty()) {
          view.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace& face) {
            sum += boundaryValues[p][0] * (conditions.boundaryKinds[p] == ConditionKind::Dirichlet
                                               ? face.conductance
                                               : Norm(face.area));
          });
        }
        rhs[i] = conditions.IsFree(i) ? sum : 0;
      });
}

double SumOfMagnitudes(const Halo& layout, Span<const double> values) {
  return layout.Sum<double>(
      "norm of right-hand side", GYRE_LAMBDA(Index i) { return std::fabs(values[i]); });
}

void AddFixedValues(Span<const double> fixedValues, Span<double> x) {
  ForEach(
      "add fixed values", fixedValues.Count(), GYRE_LAMBDA(Index i) { x[i] += fixedValues[i]; });
}

} // namespace

bool HasFailed(const SolveReport& report, const SolveOptions& options) {
  // The residual of a convergent solve may rise at first, and that of Jacobi's method or SOR for a long time.
  constexpr int kMinIterations = 30;
  constexpr double kMaxUsefulResidual = 1e-3;
  const double reached = report.residuals.back();
  const auto iterations = static_cast<int>(report.residuals.size()) - 1;
  if (reached <= options.tolerance) {
    return false;
  }
  const bool isMultigrid = options.solver == PoissonSolver::Multigrid;
  return !(reached < 1e6) || (iterations < options.maximumIterations && reached > kMaxUsefulResidual) ||
         (isMultigrid && iterations >= kMinIterations &&
          reached > (iterations >= 10 * kMinIterations ? kMaxUsefulResidual : 1));
}

void RequireSolved(const SolveReport& report, const SolveOptions& options) {
  if (HasFailed(report, options)) {
    throw Error(Text("The solve does not converge: its residual is ", report.residuals.back(),
                     " times the first after ", report.residuals.size() - 1,
                     " iterations. Look for tangled cells with Mesh Quality, and mask them ",
                     "out with ValidMask",
                     options.solver == PoissonSolver::Multigrid ? "." : ", or use the multigrid solver."));
  }
}

PoissonProblem::PoissonProblem(std::shared_ptr<const DiscreteLaplacian> laplacian, Conditions conditions)
    : laplacian_(std::move(laplacian)), conditions_(std::move(conditions)),
      regions_(*laplacian_, BoundaryConditions()),
      multigrid_(laplacian_->box ? BuildGridMultigrid(*laplacian_, BoundaryConditions())
                                 : BuildAlgebraicMultigrid(AssembleMatrix(*laplacian_, BoundaryConditions()),
                                                           laplacian_->layout)) {}

LinearMap PoissonProblem::MakeCycle() {
  const Halo& layout = laplacian_->layout;
  return IsWorthRecording(layout) ? RecordCycle(*multigrid_, layout.Size(), graph_) : multigrid_->MakeCycle();
}

void PoissonProblem::KeepCycle() {
  if (!keptCycle_ && IsWorthRecording(laplacian_->layout)) {
    keptCycle_ = MakeCycle();
  }
}

LinearMap PoissonProblem::MakePreconditioner() {
  // Coarse grids do not resolve thin walls, so a mask with many slows the geometric cycle. Algebraic
  // multigrid takes over after this many cycles.
  constexpr int kMaxGridCycles = 20;
  return [this, cycle = keptCycle_ ? keptCycle_ : MakeCycle(), count = 0](Span<double> rhs,
                                                                          Span<double> x) mutable {
    if (laplacian_->box && count++ == kMaxGridCycles) {
      if (!fallback_) {
        fallback_ =
            BuildAlgebraicMultigrid(AssembleMatrix(*laplacian_, BoundaryConditions()), laplacian_->layout);
      }
      cycle = fallback_->MakeCycle();
    }
    cycle(rhs, x);
  };
}

Buffer<double> PoissonProblem::Solve(ProblemData data, const SolveOptions& options, SolveReport& report) {
  const DiscreteLaplacian& laplacian = *laplacian_;
  const Halo& layout = laplacian.layout;
  const Span<double> rhs = data.source.Write();
  Buffer<double> solution = Buffer<double>::Zeros(layout.Size());
  MakeRhs(laplacian, BoundaryConditions(), data);
  std::optional<NonOrthogonalCorrection> correction;
  if (laplacian.isSkew) {
    correction.emplace(laplacian, BoundaryConditions());
    correction->Add(1, data.fixedValues.Empty() ? solution.Read() : data.fixedValues, data.boundaryValues,
                    rhs);
  }
  const double magnitude = SumOfMagnitudes(layout, rhs);
  if (!std::isfinite(magnitude)) {
    throw Error(
        "The boundary data is NaN or infinite where the solution depends on it. Replace those values, or "
        "mask them out with ValidMask.");
  }

  const FloatingRegions::Removed removed = regions_.MakeCompatible(rhs);
  for (Index region = 0; region < regions_.Count(); ++region) {
    report.removedSources.push_back(0 - removed.densities[region]);
    report.removedShare = std::max(report.removedShare, removed.shares[region]);
  }
  report.unpairedFaces = laplacian.unpairedFaces;
  report.isAllHoles = laplacian.isEmpty;
  report.reusedHierarchy = std::exchange(isUsed_, true);

  const auto apply = [&](Span<double> in, Span<double> out) {
    multigrid_->Apply(in, out);
    if (correction) {
      correction->Add(-1, in, {}, out);
    }
    // Mortars are not exactly conservative, so project the product onto the compatible right-hand sides.
    if (laplacian.hasMortars) {
      regions_.MakeCompatible(out);
    }
  };
  const LinearSystem system{layout,
                            apply,
                            rhs,
                            options.tolerance,
                            options.maximumIterations,
                            !correction,
                            [&](Span<double> residual) { regions_.MakeCompatible(residual); }};
  const Span<double> x = solution.Write();
  constexpr double kRoundOffShare = 1e-15;
  if (regions_.Count() > 0 && SumOfMagnitudes(layout, rhs) <= kRoundOffShare * magnitude) {
    report.residuals = {0};
  } else if (options.solver != PoissonSolver::Multigrid) {
    report.residuals =
        SolveByRelaxation(laplacian, BoundaryConditions(), regions_.Count() > 0, options.solver, system, x);
  } else {
    report.residuals = SolveByKrylov(system, MakePreconditioner(), x);
  }
  regions_.RemoveMean(x);
  AddFixedValues(data.fixedValues, x);
  layout.Fill(x);
  return solution;
}

} // namespace gyre::GYRE_BACKEND
