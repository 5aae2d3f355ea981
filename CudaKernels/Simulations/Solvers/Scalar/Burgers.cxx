// The viscous Burgers equation in a periodic square, by the momentum scheme of Staggered.h.
#include "Simulations/Solvers/Incompressible/Staggered.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The gradient of (3 sin 2X sin 2Y + cos(X + 3Y) + sin(3X - 2Y)) / (24 pi), with X = 2 pi x and Y = 2 pi y.
/// Since the flow has a potential, the Cole-Hopf transformation solves it exactly.
GYRE_FN Vec<2> BurgersWavesAt(const Vec3& place) {
  const double x = 2 * kPi * place[0];
  const double y = 2 * kPi * place[1];
  return (Vec<2>{std::cos(2 * x) * std::sin(2 * y), std::sin(2 * x) * std::cos(2 * y)} * 6 -
          Vec<2>{1, 3} * std::sin(x + 3 * y) + Vec<2>{3, -2} * std::cos(3 * x - 2 * y)) /
         12;
}

/// max |u| + max |v| in those waves. By the maximum principle, neither can grow.
constexpr double kMaxWaveSpeed = 1.75;

void StartBurgersWaves(const UniformGrid& grid, double speed, FieldsView velocity) {
  ForEachGridNode(
      "start waves", grid.size, GYRE_LAMBDA(const Index3& at) {
        velocity.Set(grid.At(at), Vec<2>{BurgersWavesAt(grid.Position(at, {0, 0.5, 0}))[0],
                                         BurgersWavesAt(grid.Position(at, {0.5, 0, 0}))[1]} *
                                      speed);
      });
  WrapGhosts<2>(grid, velocity);
}

void RunBurgersStage(const UniformGrid& grid, const MomentumRate& rate, const RungeKuttaStage& stage) {
  ForEachGridNode(
      "Burgers", grid.size,
      GYRE_LAMBDA(const Index3& at) { stage.Apply(grid.At(at), rate.At(stage.from, grid.At(at))); });
  WrapGhosts<2>(grid, stage.to);
}

ImageContents DeliverBurgers(const UniformGrid& grid, FieldsView velocity, ScalarType type) {
  return DeliverVelocity(
      grid, velocity, type,
      GYRE_LAMBDA(const Index3& at) { return VelocityAtCorner(velocity, grid.At(at), grid.row); });
}

class BurgersSolver : public Copyable<BurgersSolver> {
public:
  explicit BurgersSolver(const BurgersProblem& problem)
      : speed_(problem.speed), grid_(problem.Shape(), 1, 2), rate_(grid_, problem.viscosity),
        velocity_(grid_) {
    StartBurgersWaves(grid_, speed_, velocity_.now.View());
  }

  double StableStep() const override { return rate_.StableStep(kMaxWaveSpeed * speed_); }

  void Step(double duration) override {
    velocity_.TakeRungeKuttaStep(duration,
                                 [&](const RungeKuttaStage& stage) { RunBurgersStage(grid_, rate_, stage); });
  }

  std::vector<Measure> Measures() override {
    return {{"KineticEnergy", KineticEnergyOf(grid_, velocity_.now.View())}};
  }

  ImageContents Deliver(ScalarType type) override {
    return DeliverBurgers(grid_, velocity_.now.View(), type);
  }

private:
  double speed_;
  UniformGrid grid_;
  MomentumRate rate_;
  StaggeredVelocity velocity_;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const BurgersProblem& problem) {
  return std::make_unique<BurgersSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
