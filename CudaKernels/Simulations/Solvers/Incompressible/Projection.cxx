#include "Simulations/Solvers/Incompressible/Projection.h"

#include "Simulations/Solvers/Incompressible/Staggered.h"
#include "Toolkit/Laplacian/Problem.h"

namespace gyre::GYRE_BACKEND {
namespace {

MeshInput ImageOfCells(const UniformGrid& grid) {
  MeshInput input;
  GridBlock& block = input.grids.emplace_back();
  block.dimension = 2;
  block.isBox = true;
  for (int axis = 0; axis < 3; ++axis) {
    block.cells[axis] = grid.size[axis];
    block.points[axis] = grid.Corners()[axis];
    block.direction[axis][axis] = 1;
    block.axisStart[axis] = static_cast<Index>(input.axes.size());
    for (Index i = 0; i < block.points[axis]; ++i) {
      input.axes.push_back(grid.origin[axis] + i * grid.spacing[axis]);
    }
  }
  input.pointCount = CountOf(grid.Corners());
  input.cellCount = CountOf(grid.size);
  return input;
}

std::shared_ptr<PoissonProblem> MakePressureProblem(const IncompressibleDomain& domain) {
  const UniformGrid grid = domain.grid;
  DeviceMesh mesh(ImageOfCells(grid), {});
  Buffer<std::uint8_t> isFluid = Tabulate<std::uint8_t>(
      "mark the fluid", domain.IsCavity() ? 0 : CountOf(grid.size),
      GYRE_LAMBDA(Index cell) { return !domain.IsSolid(Unflatten(cell, grid.size)); });
  const auto laplacian = std::make_shared<const DiscreteLaplacian>(
      BuildLaplacian(mesh, Location::Cells, std::move(isFluid), false));
  const Span<const BoundaryFace> boundary = laplacian->boundary.items.Read();
  const auto isOpen = GYRE_LAMBDA(Index face) {
    const Vec3 area = boundary[face].area;
    const int axis = std::fabs(area[0]) > std::fabs(area[1]) ? 0 : 1;
    const bool isFar = area[axis] > 0;
    return Unflatten(boundary[face].node, grid.size)[axis] == (isFar ? grid.size[axis] - 1 : 0) &&
           domain.IsOpen(axis, isFar);
  };
  auto problem =
      std::make_shared<PoissonProblem>(laplacian, MakeConditions(*laplacian, false, Nowhere(), isOpen));
  problem->KeepCycle();
  return problem;
}

void FindNoSlipWeights(const IncompressibleDomain& domain, FieldsView noSlipWeights) {
  ForEachGridNode(
      "find no-slip weights", domain.grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        noSlipWeights.Set(domain.grid.At(at),
                          Vec<2>{1.0 * domain.NoSlipWeightAt(at, 0), 1.0 * domain.NoSlipWeightAt(at, 1)});
      });
}

/// valueAt(cell) is the potential in a cell or a first ghost.
template <class ValueAt>
void SubtractGradient(const UniformGrid& grid, FieldsView noSlipWeights, const ValueAt& valueAt,
                      FieldsView velocity) {
  const double perSpacing = 1 / grid.spacing[0];
  ForEachGridNode(
      "subtract the gradient", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const Index cell = grid.At(at);
        const double own = valueAt(at);
        velocity[0][cell] -=
            noSlipWeights[0][cell] < 0 ? 0 : (own - valueAt(at - Index3{1, 0, 0})) * perSpacing;
        velocity[1][cell] -=
            noSlipWeights[1][cell] < 0 ? 0 : (own - valueAt(at - Index3{0, 1, 0})) * perSpacing;
      });
}

void SubtractGuess(const UniformGrid& grid, FieldsView noSlipWeights, const double* guess, double guessScale,
                   FieldsView velocity) {
  SubtractGradient(
      grid, noSlipWeights, GYRE_LAMBDA(const Index3& at) { return guessScale * guess[grid.At(at)]; },
      velocity);
}

void SubtractIncrement(const IncompressibleDomain& domain, FieldsView noSlipWeights,
                       Span<const double> increment, FieldsView velocity, double* potential,
                       double guessScale) {
  const UniformGrid grid = domain.grid;
  SubtractGradient(
      grid, noSlipWeights, GYRE_LAMBDA(const Index3& at) { return domain.PressureAt(increment, at); },
      velocity);
  ForEachGridNode(
      "sum the potential", grid.size + Index3{2, 2, 0}, GYRE_LAMBDA(const Index3& shifted) {
        const Index3 at = shifted - Index3{1, 1, 0};
        potential[grid.At(at)] = guessScale * potential[grid.At(at)] + domain.PressureAt(increment, at);
      });
}

} // namespace

double MeasureDivergence(const UniformGrid& grid, FieldsView velocity, Span<double> outflows) {
  const auto squared = GYRE_LAMBDA(const Index3& at) {
    const double divergence = DivergenceIn(velocity, grid.At(at), grid.row);
    if (!outflows.Empty()) {
      outflows[Flatten(at, grid.size)] = divergence * grid.spacing[0];
    }
    return divergence * divergence;
  };
  return std::sqrt(ReduceGridNodes<double>("measure the divergence", grid.size, squared) /
                   CountOf(grid.size)) /
         grid.spacing[0];
}

Projection::Projection(const IncompressibleDomain& domain, double tolerance)
    : domain_(domain), tolerance_(tolerance), noSlipWeights_(domain.grid, 2),
      poisson_(MakePressureProblem(domain)) {
  FindNoSlipWeights(domain, noSlipWeights_.View());
}

int Projection::Apply(FieldsView velocity, double* potential, double guessScale) {
  const UniformGrid& grid = domain_.grid;
  SubtractGuess(grid, NoSlipWeights(), potential, guessScale, velocity);
  Buffer<double> outflows(CountOf(grid.size));
  SolveOptions options;
  // Take at least one cycle, or the error of the extrapolated guess would grow from step to step.
  options.tolerance = std::min(0.5, tolerance_ / MeasureDivergence(grid, velocity, outflows.Write()));
  SolveReport report;
  const Buffer<double> increment = poisson_->Solve({std::move(outflows)}, options, report);
  SubtractIncrement(domain_, NoSlipWeights(), increment.Read(), velocity, potential, guessScale);
  FillVelocityGhosts(domain_, velocity);
  return static_cast<int>(report.residuals.size()) - 1;
}

} // namespace gyre::GYRE_BACKEND
