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

std::shared_ptr<PoissonProblem> MakePressureProblem(const Enclosure& enclosure) {
  const UniformGrid grid = enclosure.grid;
  DeviceMesh mesh(ImageOfCells(grid), {});
  Buffer<std::uint8_t> isFluid = Tabulate<std::uint8_t>(
      "mark the fluid", enclosure.IsCavity() ? 0 : CountOf(grid.size),
      GYRE_LAMBDA(Index cell) { return !enclosure.IsSolid(Unflatten(cell, grid.size)); });
  const auto laplacian = std::make_shared<const DiscreteLaplacian>(
      BuildLaplacian(mesh, Location::Cells, std::move(isFluid), false));
  const Span<const RimPiece> rim = laplacian->rim.items.Read();
  const auto isOpen = GYRE_LAMBDA(Index piece) {
    const Vec3 area = rim[piece].area;
    const int axis = std::fabs(area[0]) > std::fabs(area[1]) ? 0 : 1;
    const bool isFar = area[axis] > 0;
    return Unflatten(rim[piece].node, grid.size)[axis] == (isFar ? grid.size[axis] - 1 : 0) &&
           enclosure.IsOpen(axis, isFar);
  };
  return std::make_shared<PoissonProblem>(laplacian, MakeConditions(*laplacian, false, Nowhere(), isOpen));
}

void FindGrips(const Enclosure& enclosure, FieldsView grips) {
  ForEachPlace(
      "find grips", enclosure.grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        grips.Set(enclosure.grid.At(at),
                  Vec<2>{1.0 * enclosure.GripAt(at, 0), 1.0 * enclosure.GripAt(at, 1)});
      });
}

/// valueAt(place) is the potential in a cell or a first ghost.
template <class ValueAt>
void SubtractGradient(const UniformGrid& grid, FieldsView grips, const ValueAt& valueAt,
                      FieldsView velocity) {
  const double perSpacing = 1 / grid.spacing[0];
  ForEachPlace(
      "subtract the gradient", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const Index cell = grid.At(at);
        const double own = valueAt(at);
        velocity[0][cell] -= grips[0][cell] < 0 ? 0 : (own - valueAt(at - Index3{1, 0, 0})) * perSpacing;
        velocity[1][cell] -= grips[1][cell] < 0 ? 0 : (own - valueAt(at - Index3{0, 1, 0})) * perSpacing;
      });
}

void SubtractGuess(const UniformGrid& grid, FieldsView grips, const double* guess, double trust,
                   FieldsView velocity) {
  SubtractGradient(
      grid, grips, GYRE_LAMBDA(const Index3& at) { return trust * guess[grid.At(at)]; }, velocity);
}

void SubtractRest(const Enclosure& enclosure, FieldsView grips, Span<const double> rest, FieldsView velocity,
                  double* potential, double trust) {
  const UniformGrid grid = enclosure.grid;
  SubtractGradient(
      grid, grips, GYRE_LAMBDA(const Index3& at) { return enclosure.PressureAt(rest, at); }, velocity);
  ForEachPlace(
      "sum the potential", grid.size + Index3{2, 2, 0}, GYRE_LAMBDA(const Index3& shifted) {
        const Index3 at = shifted - Index3{1, 1, 0};
        potential[grid.At(at)] = trust * potential[grid.At(at)] + enclosure.PressureAt(rest, at);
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
  return std::sqrt(ReducePlaces<double>("measure the divergence", grid.size, squared) / CountOf(grid.size)) /
         grid.spacing[0];
}

Projection::Projection(const Enclosure& enclosure, double tolerance)
    : enclosure_(enclosure), tolerance_(tolerance), grips_(enclosure.grid, 2),
      poisson_(MakePressureProblem(enclosure)) {
  FindGrips(enclosure, grips_.View());
}

int Projection::Apply(FieldsView velocity, double* potential, double trust) {
  const UniformGrid& grid = enclosure_.grid;
  SubtractGuess(grid, Grips(), potential, trust, velocity);
  Buffer<double> outflows(CountOf(grid.size));
  SolveOptions options;
  // With no cycle at all, the guess would go on growing stale.
  options.tolerance = std::min(0.5, tolerance_ / MeasureDivergence(grid, velocity, outflows.Write()));
  SolveReport report;
  const Buffer<double> rest = poisson_->Solve({std::move(outflows)}, options, report);
  SubtractRest(enclosure_, Grips(), rest.Read(), velocity, potential, trust);
  FillVelocityGhosts(enclosure_, velocity);
  return static_cast<int>(report.residuals.size()) - 1;
}

} // namespace gyre::GYRE_BACKEND
