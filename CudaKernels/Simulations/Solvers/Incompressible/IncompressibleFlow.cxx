// A step is one of Burgers' equation under the last pressure, and then a projection, whose potential corrects
// that pressure.
#include "Simulations/Solvers/Incompressible/Projection.h"
#include "Simulations/Solvers/Incompressible/Staggered.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kPressure = 0;
constexpr int kPotential = 1;

/// A gust behind the body breaks the symmetry, which round-off would take hundreds of periods to do.
void StartStream(const Enclosure& enclosure, FieldsView velocity) {
  const UniformGrid grid = enclosure.grid;
  ForEachPlace(
      "start the stream", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const double gust = std::exp(-SquaredNorm(grid.Position(at, {0.5, 0, 0}) - Vec3{1.5, 0, 0})) / 2;
        velocity.Set(grid.At(at), Vec<2>{enclosure.SolidsAt(at, 0) > 0 ? 0.0 : 1.0,
                                         enclosure.SolidsAt(at, 1) > 0 ? 0.0 : gust});
      });
}

void RunMomentumStage(const Enclosure& enclosure, FieldsView grips, const MomentumRate& rate,
                      const double* pressure, const RungeKuttaStage& stage) {
  const UniformGrid grid = enclosure.grid;
  const double perSpacing = 1 / grid.spacing[0];
  ForEachPlace(
      "momentum", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const Index cell = grid.At(at);
        Vec<2> change = rate.At(stage.from, cell);
        GYRE_UNROLL
        for (int axis = 0; axis < 2; ++axis) {
          const double grip = grips[axis][cell];
          change[axis] -= (pressure[cell] - pressure[cell - grid.Stride(axis)]) * perSpacing +
                          grip * rate.Diffusion() * stage.from[axis][cell];
          change[axis] *= grip < 0 ? 0 : 1;
        }
        stage.Apply(cell, change);
      });
  FillVelocityGhosts(enclosure, stage.to);
}

void CorrectPressure(const UniformGrid& grid, FieldsView pressures, double duration) {
  ForEachPlace(
      "correct the pressure", grid.size + Index3{2, 2, 0}, GYRE_LAMBDA(const Index3& shifted) {
        const Index cell = grid.At(shifted - Index3{1, 1, 0});
        pressures[kPressure][cell] += pressures[kPotential][cell] / duration;
      });
}

/// Of |u| + |v|. It is no less than the lid's or the stream's.
double MaxSpeed(const UniformGrid& grid, FieldsView velocity) {
  const auto speedAt = GYRE_LAMBDA(const Index3& at) {
    return std::fabs(velocity[0][grid.At(at)]) + std::fabs(velocity[1][grid.At(at)]);
  };
  return std::max(1.0, ReducePlaces<double>("find the greatest speed", grid.size, speedAt, Maximum()));
}

HostArray DeliverSolids(const Enclosure& enclosure) {
  const Index3 size = enclosure.grid.size;
  DeviceResult result(CountOf(size), 1, ScalarType::UInt8);
  const Span<std::uint8_t> isSolid = result.Write<std::uint8_t>();
  ForEachPlace(
      "mark the body", size,
      GYRE_LAMBDA(const Index3& at) { isSolid[Flatten(at, size)] = enclosure.IsSolid(at); });
  return result.Deliver();
}

ImageContents DeliverIncompressible(const Enclosure& enclosure, FieldsView velocity, const double* pressure,
                                    ScalarType type) {
  const UniformGrid grid = enclosure.grid;
  const auto velocityAt = GYRE_LAMBDA(const Index3& at) {
    const bool isOnBody = enclosure.SolidsAt(at, 0) + enclosure.SolidsAt(at - Index3{0, 1, 0}, 0) > 0;
    return isOnBody ? Vec3{} : VelocityAtCorner(velocity, grid.At(at), grid.row);
  };
  const auto vorticityAt = GYRE_LAMBDA(const Index3& at) {
    const auto rise = [&](int component) {
      const Index3 before = at - Index3{component, 1 - component, 0};
      const bool isAtWall =
          Max(enclosure.SolidsAt(at, component), enclosure.SolidsAt(before, component)) == 2;
      return (velocity[component][grid.At(at)] - velocity[component][grid.At(before)]) * (isAtWall ? 2 : 1);
    };
    return (rise(1) - rise(0)) / grid.spacing[0];
  };
  const auto pressureAt = GYRE_LAMBDA(const Index3& at) {
    Vec<2> sums{};
    for (int k = 0; k < 4; ++k) {
      const Index3 cell = at - Index3{k % 2, k / 2, 0};
      sums += enclosure.IsSolid(cell) ? Vec<2>{} : Vec<2>{pressure[grid.At(cell)], 1};
    }
    return sums[0] / Max(sums[1], 1.0);
  };
  ImageContents contents = DeliverVelocity(grid, velocity, type, velocityAt);
  contents.arrays.push_back(DeliverScalars("Vorticity", grid.Corners(), type, vorticityAt));
  contents.arrays.push_back(DeliverScalars("Pressure", grid.Corners(), type, pressureAt));
  if (!enclosure.IsCavity()) {
    contents.solidCells = DeliverSolids(enclosure);
  }
  return contents;
}

/// v in the middle of the cavity, or two widths behind the body's centre.
double ProbeCrossFlow(const Enclosure& enclosure, FieldsView velocity) {
  const UniformGrid& grid = enclosure.grid;
  const double x = enclosure.IsCavity() ? 0.5 : 2;
  const Index3 face{static_cast<Index>((x - grid.origin[0]) / grid.spacing[0]), grid.size[1] / 2, 0};
  return Download(Span<const double>(velocity[1] + grid.At(face), 1))[0];
}

class IncompressibleSolver : public Copyable<IncompressibleSolver> {
public:
  explicit IncompressibleSolver(const IncompressibleProblem& problem)
      : enclosure_{UniformGrid(problem.Shape(), 1, 3), problem.scene},
        rate_(enclosure_.grid, 1 / problem.reynoldsNumber), velocity_(enclosure_.grid),
        pressures_(enclosure_.grid, 2),
        projection_(std::make_shared<Projection>(enclosure_, problem.tolerance)) {
    if (!enclosure_.IsCavity()) {
      StartStream(enclosure_, velocity_.now.View());
    }
    projection_->Apply(velocity_.now.View(), pressures_.View()[kPotential], 0);
    speed_ = MaxSpeed(enclosure_.grid, velocity_.now.View());
    // A trial step finds the first pressure.
    GridFields start = velocity_.now;
    Advance(rate_.StableStep(speed_));
    velocity_.now = std::move(start);
    lastDuration_ = 0;
  }

  double StableStep() const override { return rate_.StableStep(speed_); }

  void Step(double duration) override {
    Advance(duration);
    speed_ = MaxSpeed(enclosure_.grid, velocity_.now.View());
  }

  std::vector<Measure> Measures() override {
    const FieldsView velocity = velocity_.now.View();
    return {{"KineticEnergy", KineticEnergyOf(enclosure_.grid, velocity)},
            {"CrossFlow", ProbeCrossFlow(enclosure_, velocity)},
            {"Divergence", MeasureDivergence(enclosure_.grid, velocity)},
            {"Cycles", static_cast<double>(cycles_)}};
  }

  ImageContents Deliver(ScalarType type) override {
    return DeliverIncompressible(enclosure_, velocity_.now.View(), pressures_.View()[kPressure], type);
  }

private:
  void Advance(double duration) {
    const FieldsView pressures = pressures_.View();
    velocity_.TakeRungeKuttaStep(duration, [&](const RungeKuttaStage& stage) {
      RunMomentumStage(enclosure_, projection_->Grips(), rate_, pressures[kPressure], stage);
    });
    // While the pressure changes steadily, the potential goes with the square of the step.
    const double trust = lastDuration_ > 0 ? std::pow(duration / lastDuration_, 2) : 0;
    cycles_ += projection_->Apply(velocity_.now.View(), pressures[kPotential], trust);
    // Divided by a sliver of a step, the divergence that the tolerance has left would swamp the pressure.
    CorrectPressure(enclosure_.grid, pressures, std::max(duration, lastDuration_ / 4));
    lastDuration_ = duration;
  }

  Enclosure enclosure_;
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
