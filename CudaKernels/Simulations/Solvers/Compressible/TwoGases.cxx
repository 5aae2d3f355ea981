// Two gases apart at a tracked front. A step moves the front, switches the nodes that it has crossed, and
// sweeps the gases along each axis by the ghost fluid method.
#include "Simulations/Solvers/Compressible/GhostFluid.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

using GasScene = TwoGasProblem::Scene;

constexpr double kDiaphragm = 0.5;
constexpr double kBubbleRadius = 0.2;
constexpr double kShockStart = 0.2;

/// Around a bubble, the outer gas's density and speed of sound are 1.
GasPair GasesOf(const TwoGasProblem& problem) {
  const bool isTube = problem.scene == GasScene::ShockTube;
  const Vec3 wind = problem.scene == GasScene::MovingBubble ? Vec3{0.5, 0.1, 0.05} : Vec3{};
  const double pressure = isTube ? 1 : 1 / problem.gammas[0];
  return {UniformGrid(problem.Shape(), 0, 0),
          {problem.gammas[0]},
          {problem.gammas[1]},
          MakeGasState(wind, 1, pressure),
          MakeGasState(wind, problem.densityRatio, isTube ? pressure / problem.pressureRatio : pressure)};
}

/// The outer gas behind a shock of this Mach number, by the Rankine-Hugoniot conditions.
GasState BehindShock(const GasPair& gases, double mach) {
  const double gamma = gases.outer.gamma;
  const double squared = mach * mach;
  const double density = (gamma + 1) * squared / ((gamma - 1) * squared + 2);
  return MakeGasState({mach * (1 - 1 / density), 0, 0}, density,
                      gases.outerStart[kGasPressure] * (2 * gamma * squared - (gamma - 1)) / (gamma + 1));
}

void StartGases(const GasPair& gases, const GasInterfaceView& gasInterface, const GasState& upstream,
                FieldsView fields) {
  ForEachGridNode(
      "start the gases", gases.grid.size, GYRE_LAMBDA(const Index3& at) {
        const bool isInner = gasInterface.IsInner(at);
        const GasState outer = gases.grid.Position(at)[0] < kShockStart ? upstream : gases.outerStart;
        fields.Set(gases.grid.At(at), isInner ? gases.innerStart : outer);
        fields[kGasNumber][gases.grid.At(at)] = isInner ? 1 : 0;
      });
}

/// The largest |u| + c along any axis. It is infinite where a density or a pressure is not positive.
double FastestGasWave(const GasPair& gases, FieldsView fields) {
  const auto speedAt = GYRE_LAMBDA(const Index3& at) {
    const Index node = gases.grid.At(at);
    const GasState state = fields.Get<5>(node);
    return state[kGasDensity] > 0 && state[kGasPressure] > 0
               ? MaxAbs(VelocityOf(state)) + gases.Gas(fields[kGasNumber][node] != 0).SoundSpeed(state)
               : kInfinity;
  };
  return ReduceGridNodes<double>("find the fastest wave", gases.grid.size, speedAt, Maximum());
}

/// The mass of each gas, and their kinetic energy.
Vec3 IntegrateGases(const UniformGrid& grid, FieldsView fields) {
  const auto densities = GYRE_LAMBDA(const Index3& at) {
    const GasState state = fields.Get<5>(grid.At(at));
    const double isInner = fields[kGasNumber][grid.At(at)];
    return Vec3{1 - isInner, isInner, SquaredNorm(VelocityOf(state)) / 2} * state[kGasDensity];
  };
  return ReduceGridNodes<Vec3>("integrate the gases", grid.size, densities) * grid.CellVolume();
}

ImageContents DeliverGases(const UniformGrid& grid, FieldsView fields, ScalarType type) {
  const auto velocityAt = GYRE_LAMBDA(const Index3& at) {
    return fields.Get<3>(grid.At(at));
  };
  return {{DeliverField("Density", grid, type, fields[kGasDensity]),
           DeliverField("Pressure", grid, type, fields[kGasPressure]),
           DeliverArray<3>("Velocity", Location::Points, grid.size, type, velocityAt),
           DeliverField("Gas", grid, type, fields[kGasNumber])}};
}

class TwoGasSolver : public Copyable<TwoGasSolver> {
public:
  explicit TwoGasSolver(const TwoGasProblem& problem)
      : gases_(GasesOf(problem)), now_(gases_.grid, kTwoGasFields), next_(now_),
        front_(problem.scene == GasScene::ShockTube
                   ? GasFront::Sheet(gases_.grid, kDiaphragm)
                   : GasFront::Sphere(gases_.grid, {0.5, 0, 0}, kBubbleRadius)) {
    const bool hasShock = problem.scene == GasScene::ShockBubble;
    StartGases(gases_, front_.FindInterface().Read(),
               hasShock ? BehindShock(gases_, problem.machNumber) : gases_.outerStart, now_.View());
    speed_ = FastestGasWave(gases_, now_.View());
  }

  /// The first steps take a lower Courant number, since the speed does not yet include the waves from the
  /// initial jump.
  double StableStep() const override {
    constexpr int kStartupSteps = 6;
    return (steps_ < kStartupSteps ? 0.3 : 0.8) * gases_.grid.spacing[0] / speed_;
  }

  void Step(double duration) override {
    front_.Move(gases_, now_.View(), duration);
    const GasInterface gasInterface = front_.FindInterface();
    SwitchCrossedNodes(gases_, gasInterface.Read(), now_.View(), next_.View());
    std::swap(now_, next_);
    for (int sweep = 0; sweep < 3; ++sweep) {
      // Strang splitting: reversing the order at each step makes it of second order.
      SweepGases(gases_, gasInterface.Read(), steps_ % 2 == 0 ? sweep : 2 - sweep, duration, now_.View(),
                 next_.View());
      std::swap(now_, next_);
    }
    ++steps_;
    speed_ = FastestGasWave(gases_, now_.View());
  }

  std::vector<Measure> Measures() override {
    const Vec3 totals = IntegrateGases(gases_.grid, now_.View());
    const FrontMeasures front = front_.Measure();
    return {{"Mass", totals[0] + totals[1]},
            {"KineticEnergy", totals[2]},
            {"SecondMass", totals[1]},
            {"FrontArea", front.area},
            {"FrontVolume", front.volume}};
  }

  ImageContents Deliver(ScalarType type) override {
    ImageContents contents = DeliverGases(gases_.grid, now_.View(), type);
    contents.front = front_.Deliver(type);
    return contents;
  }

private:
  GasPair gases_;
  GridFields now_;
  GridFields next_;
  GasFront front_;
  double speed_ = 0;
  std::int64_t steps_ = 0;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const TwoGasProblem& problem) {
  return std::make_unique<TwoGasSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
