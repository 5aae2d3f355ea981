// The Euler equations with gravity, by IDO-CF (Imai, Aoki and Takizawa 2008) and the classical Runge-Kutta
// method. A cell owns four nodes: its first corner, the midpoints of the two sides there, and its centre.
#include "Simulations/Solvers/GridFields.h"
#include "Simulations/Solvers/Ido.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Density, the two momenta, and the total energy.
using Conserved = Vec<4>;
constexpr int kMomentumY = 2;
constexpr int kEnergy = 3;
constexpr int kEulerFields = 16;

struct EulerModel {
  UniformGrid grid;
  double gamma;
  double gravity;
  /// Whether the bottom and top are slip walls. All other sides are periodic.
  bool hasWalls;

  /// The state at the node that lies x and y half cells from a cell's first corner.
  GYRE_FN Conserved Get(FieldsView fields, Index cell, int x, int y) const {
    return fields.Get<4>(cell + (x >> 1) + (y >> 1) * grid.row, FirstField(x, y));
  }
  GYRE_FN static int FirstField(int x, int y) { return 4 * (x & 1) + 8 * (y & 1); }

  GYRE_FN double PressureOf(const Conserved& q) const {
    return (gamma - 1) * (q[kEnergy] - 0.5 * (q[1] * q[1] + q[2] * q[2]) * (1 / q[0]));
  }
  GYRE_FN Conserved FromPrimitive(double density, const Vec3& velocity, double pressure) const {
    return {density, density * velocity[0], density * velocity[1],
            pressure / (gamma - 1) + density * SquaredNorm(velocity) / 2};
  }

  /// IdoRates() along the row or column of nodes that is `side` half cells from the corner.
  template <int Axis>
  GYRE_FN Tuple<Conserved, 2> RatesAlong(FieldsView fields, Index cell, int side, double speed) const {
    IdoLine<Conserved> values;
    IdoLine<Conserved> fluxes;
    GYRE_UNROLL
    for (int i = 0; i < 7; ++i) {
      const Conserved q = values[i] =
          Axis == 0 ? Get(fields, cell, i - 2, side) : Get(fields, cell, side, i - 2);
      const double velocity = q[1 + Axis] * (1 / q[0]);
      const double pressure = PressureOf(q);
      fluxes[i] = {q[1 + Axis], q[1] * velocity, q[2] * velocity, (q[kEnergy] + pressure) * velocity};
      fluxes[i][1 + Axis] += pressure;
    }
    return IdoRates(values, fluxes, speed);
  }

  GYRE_FN Conserved MeanOf(FieldsView fields, Index cell) const {
    const auto inRow = [&](int y) {
      return SimpsonMean(Get(fields, cell, 0, y), Get(fields, cell, 1, y), Get(fields, cell, 2, y));
    };
    return SimpsonMean(inRow(0), inRow(1), inRow(2));
  }
};

/// log(cosh(x)), without overflow.
GYRE_FN double LogCosh(double x) {
  return std::fabs(x) + std::log((1 + std::exp(-2 * std::fabs(x))) / 2);
}

/// The Rayleigh-Taylor start: hydrostatic layers that blend over one cell, with the velocity of their
/// unstable mode.
GYRE_FN Conserved LayersAt(const EulerModel& model, const EulerProblem& problem, const Vec3& x) {
  const double width = model.grid.spacing[1];
  const double mean = (problem.densityRatio + 1) / 2;
  const double jump = (problem.densityRatio - 1) / 2;
  const double side = std::tanh(x[1] / width);
  const double distance = width * LogCosh(x[1] / width);
  const double k = 2 * kPi * problem.waves;
  const double direct = std::exp(-k * distance);
  const double mirrored = std::exp(k * (distance - 2 * width * LogCosh(0.5 / width)));
  const Vec3 velocity{std::sin(k * x[0]) * side * (direct + mirrored),
                      std::cos(k * x[0]) * (direct - mirrored), 0};
  return model.FromPrimitive(mean + jump * side, velocity * problem.amplitude,
                             problem.pressure - problem.gravity * (mean * x[1] + jump * distance));
}

/// Riemann's simple wave, which runs along the diagonal.
GYRE_FN Conserved SoundWaveAt(const EulerModel& model, const EulerProblem& problem, const Vec3& x) {
  const double gamma = problem.gamma;
  const double speed = problem.amplitude * std::sin(2 * kPi * (x[0] + x[1]));
  const double density =
      std::pow(1 + (gamma - 1) / 2 * speed / std::sqrt(gamma * problem.pressure), 2 / (gamma - 1));
  return model.FromPrimitive(density, Vec3{speed, speed, 0} * std::sqrt(0.5),
                             problem.pressure * std::pow(density, gamma));
}

/// Beyond a wall lies the gas's mirror image, with its pressure continued hydrostatically.
void FillEulerGhosts(const EulerModel& model, FieldsView fields) {
  const UniformGrid grid = model.grid;
  ForEachGhost(
      "fill gas ghosts", grid, GYRE_LAMBDA(const Index3& at) {
        const Index3 wrapped = grid.Wrapped(at);
        const Index top = 2 * grid.size[1];
        GYRE_UNROLL
        for (int node = 0; node < 4; ++node) {
          const Index y = 2 * at[1] + node / 2;
          const Index mirrored = y < 0 ? -y : Min(y, 2 * top - y);
          const Index source = model.hasWalls ? mirrored : 2 * wrapped[1] + node / 2;
          Conserved q = model.Get(fields, wrapped[0], node % 2, source);
          if (model.hasWalls && source != y) {
            q[kMomentumY] = -q[kMomentumY];
            q[kEnergy] += q[0] * model.gravity * (source - y) * grid.spacing[1] / (2 * (model.gamma - 1));
          }
          if (source != y || wrapped[0] != at[0]) {
            fields.Set(grid.At(at), q, 4 * node);
          }
        }
      });
}

/// The cells that own nodes, which include the ghost row whose first corners lie on the top.
Index3 OwningCells(const UniformGrid& grid) {
  return grid.size + Index3{0, 1, 0};
}

void StartGas(const EulerModel& model, const EulerProblem& problem, FieldsView fields) {
  ForEachGridNode(
      "start the gas", OwningCells(model.grid), GYRE_LAMBDA(const Index3& at) {
        for (int node = 0; node < 4; ++node) {
          const Vec3 x = model.grid.Position(at, {0.5 * (node & 1), 0.25 * (node & 2), 0});
          fields.Set(model.grid.At(at),
                     model.hasWalls ? LayersAt(model, problem, x) : SoundWaveAt(model, problem, x), 4 * node);
        }
      });
  FillEulerGhosts(model, fields);
}

/// One Runge-Kutta stage. With the rate at `from`: next = start + toNext rate, and total = summed + toTotal
/// rate.
struct EulerStage {
  FieldsView start;
  FieldsView from;
  FieldsView next;
  FieldsView summed;
  FieldsView total;
  double toNext;
  double toTotal;
};

void RunEulerStage(const EulerModel& model, double speed, const EulerStage& stage) {
  const double perSpacing = 1 / model.grid.spacing[0];
  const Index wallRow = model.hasWalls ? model.grid.size[1] : kNone;
  const Index floorRow = model.hasWalls ? 0 : kNone;
  ForEachGridNode(
      "IDO-CF", OwningCells(model.grid), GYRE_LAMBDA(const Index3& at) {
        const Index cell = model.grid.At(at);
        const Tuple<Conserved, 2> rows[] = {model.RatesAlong<0>(stage.from, cell, 0, speed),
                                            model.RatesAlong<0>(stage.from, cell, 1, speed)};
        const Tuple<Conserved, 2> columns[] = {model.RatesAlong<1>(stage.from, cell, 0, speed),
                                               model.RatesAlong<1>(stage.from, cell, 1, speed)};
        const double offWall = Min(1, std::abs(at[1] - floorRow)) * Min(1, std::abs(at[1] - wallRow));
        GYRE_UNROLL
        for (int node = 0; node < 4; ++node) {
          const Conserved q = stage.from.Get<4>(cell, 4 * node);
          Conserved rate = (rows[node / 2][node % 2] + columns[node % 2][node / 2]) * perSpacing;
          rate[kMomentumY] = (rate[kMomentumY] - model.gravity * q[0]) * (node < 2 ? offWall : 1);
          rate[kEnergy] -= model.gravity * q[kMomentumY];
          stage.next.Set(cell, stage.start.Get<4>(cell, 4 * node) + rate * stage.toNext, 4 * node);
          stage.total.Set(cell, stage.summed.Get<4>(cell, 4 * node) + rate * stage.toTotal, 4 * node);
        }
      });
}

/// The largest |u| + c along any axis. It is infinite where a density or a pressure is not positive.
double FastestEulerWave(const EulerModel& model, FieldsView fields) {
  const auto speedAt = GYRE_LAMBDA(const Index3& at) {
    double fastest = 0;
    for (int node = 0; node < 4; ++node) {
      const Conserved q = fields.Get<4>(model.grid.At(at), 4 * node);
      const double pressure = model.PressureOf(q);
      const double speed = Max(std::fabs(q[1]), std::fabs(q[2])) + std::sqrt(model.gamma * pressure * q[0]);
      fastest = Max(fastest, q[0] > 0 && pressure > 0 ? speed * (1 / q[0]) : kInfinity);
    }
    return fastest;
  };
  return ReduceGridNodes<double>("find the fastest wave", model.grid.size, speedAt, Maximum());
}

std::vector<Measure> MeasureGas(const EulerModel& model, FieldsView fields) {
  const auto densities = GYRE_LAMBDA(const Index3& at) {
    const Conserved q = model.MeanOf(fields, model.grid.At(at));
    return Vec<2>{q[0], (q[1] * q[1] + q[2] * q[2]) / (2 * q[0])};
  };
  const Vec<2> totals =
      ReduceGridNodes<Vec<2>>("measure the gas", model.grid.size, densities) * model.grid.CellVolume();
  return {{"Mass", totals[0]}, {"KineticEnergy", totals[1]}};
}

ImageContents DeliverGas(const EulerModel& model, FieldsView fields, ScalarType type) {
  const UniformGrid grid = model.grid;
  const auto densityAt = GYRE_LAMBDA(const Index3& at) {
    return fields[0][grid.At(at)];
  };
  const auto pressureAt = GYRE_LAMBDA(const Index3& at) {
    return model.PressureOf(fields.Get<4>(grid.At(at)));
  };
  const auto velocityAt = GYRE_LAMBDA(const Index3& at) {
    const Conserved q = fields.Get<4>(grid.At(at));
    return Vec3{q[1], q[2], 0} / q[0];
  };
  const auto meanAt = GYRE_LAMBDA(const Index3& at) {
    return Vec<1>{model.MeanOf(fields, grid.At(at))[0]};
  };
  return {{DeliverScalars("Density", grid.Corners(), type, densityAt),
           DeliverScalars("Pressure", grid.Corners(), type, pressureAt),
           DeliverArray<3>("Velocity", Location::Points, grid.Corners(), type, velocityAt),
           DeliverArray<1>("Density", Location::Cells, grid.size, type, meanAt)}};
}

class EulerSolver : public Copyable<EulerSolver> {
public:
  explicit EulerSolver(const EulerProblem& problem)
      : model_{UniformGrid(problem.Shape(), 1, 3), problem.gamma, 0,
               problem.scene == EulerProblem::Scene::RayleighTaylor},
        now_(model_.grid, kEulerFields), work_(std::make_shared<std::vector<GridFields>>(3, now_)) {
    model_.gravity = model_.hasWalls ? problem.gravity : 0;
    StartGas(model_, problem, now_.View());
    speed_ = FastestEulerWave(model_, now_.View());
  }

  /// On each axis the scheme's eigenvalues reach 3 times the speed over the spacing in their imaginary part,
  /// and 2.7 times in their real part. The Runge-Kutta method is stable to a radius of 2.6 in the left
  /// half-plane.
  double StableStep() const override { return 0.35 * model_.grid.spacing[0] / speed_; }

  void Step(double duration) override {
    const FieldsView now = now_.View();
    const FieldsView odd = (*work_)[0].View();
    const FieldsView even = (*work_)[1].View();
    const FieldsView sum = (*work_)[2].View();
    const EulerStage stages[] = {{now, now, odd, now, sum, duration / 2, duration / 6},
                                 {now, odd, even, sum, sum, duration / 2, duration / 3},
                                 {now, even, odd, sum, sum, duration, duration / 3},
                                 {now, odd, even, sum, now, 0, duration / 6}};
    for (const EulerStage& stage : stages) {
      RunEulerStage(model_, speed_, stage);
      FillEulerGhosts(model_, stage.toNext > 0 ? stage.next : now);
    }
    speed_ = FastestEulerWave(model_, now);
  }

  std::vector<Measure> Measures() override { return MeasureGas(model_, now_.View()); }
  ImageContents Deliver(ScalarType type) override { return DeliverGas(model_, now_.View(), type); }

private:
  EulerModel model_;
  GridFields now_;
  /// The stages' work space. It has no state between steps, so copies share it.
  std::shared_ptr<std::vector<GridFields>> work_;
  double speed_ = 0;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const EulerProblem& problem) {
  return std::make_unique<EulerSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
