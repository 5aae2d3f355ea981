// The incompressible Navier-Stokes equations by the incremental pressure-correction form of the projection
// method (Chorin 1968; van Kan 1986). A step advances the momentum under the last pressure, and then
// projects. The projection's potential corrects that pressure.
#include "Simulations/Solvers/Incompressible/Projection.h"
#include "Simulations/Solvers/Incompressible/Staggered.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kPressure = 0;
constexpr int kPotential = 1;

/// A perturbation behind the body breaks the symmetry, which round-off would take hundreds of periods to do.
void StartStream(const IncompressibleDomain& domain, FieldsView velocity) {
  const UniformGrid grid = domain.grid;
  ForEachGridNode(
      "start the stream", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const double perturbation =
            std::exp(-SquaredNorm(grid.Position(at, {0.5, 0, 0}) - Vec3{1.5, 0, 0})) / 2;
        velocity.Set(grid.At(at), Vec<2>{domain.SolidsAt(at, 0) > 0 ? 0.0 : 1.0,
                                         domain.SolidsAt(at, 1) > 0 ? 0.0 : perturbation});
      });
}

void RunMomentumStage(const IncompressibleDomain& domain, FieldsView noSlipWeights, const MomentumRate& rate,
                      const double* pressure, const RungeKuttaStage& stage) {
  const UniformGrid grid = domain.grid;
  const double perSpacing = 1 / grid.spacing[0];
  ForEachGridNode(
      "momentum", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const Index cell = grid.At(at);
        Vec<2> change = rate.At(stage.from, cell);
        GYRE_UNROLL
        for (int axis = 0; axis < 2; ++axis) {
          const double noSlipWeight = noSlipWeights[axis][cell];
          change[axis] -= (pressure[cell] - pressure[cell - grid.Stride(axis)]) * perSpacing +
                          noSlipWeight * rate.Diffusion() * stage.from[axis][cell];
          change[axis] *= noSlipWeight < 0 ? 0 : 1;
        }
        stage.Apply(cell, change);
      });
  FillVelocityGhosts(domain, stage.to);
}

void CorrectPressure(const UniformGrid& grid, FieldsView pressures, double duration) {
  ForEachGridNode(
      "correct the pressure", grid.size + Index3{2, 2, 0}, GYRE_LAMBDA(const Index3& shifted) {
        const Index cell = grid.At(shifted - Index3{1, 1, 0});
        pressures[kPressure][cell] += pressures[kPotential][cell] / duration;
      });
}

/// The largest |u| + |v|, and at least the speed of the lid or the stream.
double MaxSpeed(const UniformGrid& grid, FieldsView velocity) {
  const auto speedAt = GYRE_LAMBDA(const Index3& at) {
    return std::fabs(velocity[0][grid.At(at)]) + std::fabs(velocity[1][grid.At(at)]);
  };
  return std::max(1.0, ReduceGridNodes<double>("find the greatest speed", grid.size, speedAt, Maximum()));
}

HostArray DeliverSolids(const IncompressibleDomain& domain) {
  const Index3 size = domain.grid.size;
  DeviceResult result(CountOf(size), 1, ScalarType::UInt8);
  const Span<std::uint8_t> isSolid = result.Write<std::uint8_t>();
  ForEachGridNode(
      "mark the body", size,
      GYRE_LAMBDA(const Index3& at) { isSolid[Flatten(at, size)] = domain.IsSolid(at); });
  return result.Deliver();
}

ImageContents DeliverIncompressible(const IncompressibleDomain& domain, FieldsView velocity,
                                    const double* pressure, ScalarType type) {
  const UniformGrid grid = domain.grid;
  const auto velocityAt = GYRE_LAMBDA(const Index3& at) {
    const bool isOnBody = domain.SolidsAt(at, 0) + domain.SolidsAt(at - Index3{0, 1, 0}, 0) > 0;
    return isOnBody ? Vec3{} : VelocityAtCorner(velocity, grid.At(at), grid.row);
  };
  const auto vorticityAt = GYRE_LAMBDA(const Index3& at) {
    const auto difference = [&](int component) {
      const Index3 before = at - Index3{component, 1 - component, 0};
      const bool isAtWall = Max(domain.SolidsAt(at, component), domain.SolidsAt(before, component)) == 2;
      return (velocity[component][grid.At(at)] - velocity[component][grid.At(before)]) * (isAtWall ? 2 : 1);
    };
    return (difference(1) - difference(0)) / grid.spacing[0];
  };
  const auto pressureAt = GYRE_LAMBDA(const Index3& at) {
    Vec<2> sums{};
    for (int k = 0; k < 4; ++k) {
      const Index3 cell = at - Index3{k % 2, k / 2, 0};
      sums += domain.IsSolid(cell) ? Vec<2>{} : Vec<2>{pressure[grid.At(cell)], 1};
    }
    return sums[0] / Max(sums[1], 1.0);
  };
  ImageContents contents = DeliverVelocity(grid, velocity, type, velocityAt);
  contents.arrays.push_back(DeliverScalars("Vorticity", grid.Corners(), type, vorticityAt));
  contents.arrays.push_back(DeliverScalars("Pressure", grid.Corners(), type, pressureAt));
  if (!domain.IsCavity()) {
    contents.solidCells = DeliverSolids(domain);
  }
  return contents;
}

/// v in the middle of the cavity, or two widths behind the body's centre.
double ProbeCrossFlow(const IncompressibleDomain& domain, FieldsView velocity) {
  const UniformGrid& grid = domain.grid;
  const double x = domain.IsCavity() ? 0.5 : 2;
  const Index3 face{static_cast<Index>((x - grid.origin[0]) / grid.spacing[0]), grid.size[1] / 2, 0};
  return Download(Span<const double>(velocity[1] + grid.At(face), 1))[0];
}

class IncompressibleSolver : public Copyable<IncompressibleSolver> {
public:
  explicit IncompressibleSolver(const IncompressibleProblem& problem)
      : domain_{UniformGrid(problem.Shape(), 1, 3), problem.scene},
        rate_(domain_.grid, 1 / problem.reynoldsNumber), velocity_(domain_.grid), pressures_(domain_.grid, 2),
        projection_(std::make_shared<Projection>(domain_, problem.tolerance)) {
    if (!domain_.IsCavity()) {
      StartStream(domain_, velocity_.now.View());
    }
    projection_->Apply(velocity_.now.View(), pressures_.View()[kPotential], 0);
    speed_ = MaxSpeed(domain_.grid, velocity_.now.View());
    // A trial step finds the first pressure.
    GridFields start = velocity_.now;
    Advance(rate_.StableStep(speed_));
    velocity_.now = std::move(start);
    lastDuration_ = 0;
  }

  double StableStep() const override { return rate_.StableStep(speed_); }

  void Step(double duration) override {
    Advance(duration);
    speed_ = MaxSpeed(domain_.grid, velocity_.now.View());
  }

  std::vector<Measure> Measures() override {
    const FieldsView velocity = velocity_.now.View();
    return {{"KineticEnergy", KineticEnergyOf(domain_.grid, velocity)},
            {"CrossFlow", ProbeCrossFlow(domain_, velocity)},
            {"Divergence", MeasureDivergence(domain_.grid, velocity)},
            {"Cycles", static_cast<double>(cycles_)}};
  }

  ImageContents Deliver(ScalarType type) override {
    return DeliverIncompressible(domain_, velocity_.now.View(), pressures_.View()[kPressure], type);
  }

private:
  void Advance(double duration) {
    const FieldsView pressures = pressures_.View();
    velocity_.TakeRungeKuttaStep(duration, [&](const RungeKuttaStage& stage) {
      RunMomentumStage(domain_, projection_->NoSlipWeights(), rate_, pressures[kPressure], stage);
    });
    // While the pressure changes steadily, the potential goes with the square of the step.
    const double guessScale = lastDuration_ > 0 ? std::pow(duration / lastDuration_, 2) : 0;
    cycles_ += projection_->Apply(velocity_.now.View(), pressures[kPotential], guessScale);
    // Divided by a very short step, the divergence that the tolerance has left would swamp the pressure.
    CorrectPressure(domain_.grid, pressures, std::max(duration, lastDuration_ / 4));
    lastDuration_ = duration;
  }

  IncompressibleDomain domain_;
  MomentumRate rate_;
  StaggeredVelocity velocity_;
  GridFields pressures_;
  std::shared_ptr<Projection> projection_;
  double speed_ = 0;
  double lastDuration_ = 0;
  std::int64_t cycles_ = 0;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const IncompressibleProblem& problem) {
  return std::make_unique<IncompressibleSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
