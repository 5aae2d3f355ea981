#include "DeviceTest.h"
#include "Simulations/Solvers/Cip.h"
#include "Simulations/Solvers/Compressible/Riemann.h"
#include "Simulations/Solvers/Ido.h"
#include "Simulations/Solvers/Incompressible/Projection.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class T, class Make>
T EvaluateOnDevice(const Make& make) {
  return DownloadOne(Tabulate<T>("evaluate", 1, make));
}

void ExpectSameGas(const GasState& found, const GasState& exact) {
  for (int k = 0; k < 5; ++k) {
    EXPECT_NEAR(found[k], exact[k], 1e-13) << k;
  }
}

struct ToroTest {
  /// Density, velocity and pressure.
  Vec3 left;
  Vec3 right;
  /// Pressure, velocity, and the densities to the left and right of the contact.
  Vec<4> star;
};

Vec<4> StarRegionOf(const ToroTest& test, const Vec3& normal) {
  const GasState left = MakeGasState(normal * test.left[1], test.left[0], test.left[2]);
  const GasState right = MakeGasState(normal * test.right[1], test.right[0], test.right[2]);
  return EvaluateOnDevice<Vec<4>>(GYRE_LAMBDA(Index) {
    const IdealGas air{1.4};
    const GasState onLeft = GasInStarRegion(air, left, air, right, normal);
    const GasState onRight = GasInStarRegion(air, right, air, left, normal * -1.0);
    return Vec<4>{onLeft[kGasPressure], Dot(VelocityOf(onRight), normal), onLeft[kGasDensity],
                  onRight[kGasDensity]};
  });
}

// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, tables 4.1 and 4.3.
GYRE_DEVICE_TEST(Solvers, ExactRiemannSolverFindsTorosStarStates) {
  const ToroTest tests[] = {
      {{1, 0, 1}, {0.125, 0, 0.1}, {0.30313, 0.92745, 0.42632, 0.26557}},
      {{1, -2, 0.4}, {1, 2, 0.4}, {0.00189, 0, 0.02185, 0.02185}},
      {{1, 0, 1000}, {1, 0, 0.01}, {460.894, 19.5975, 0.57506, 5.99924}},
      {{1, 0, 0.01}, {1, 0, 100}, {46.0950, -6.19633, 5.99242, 0.57511}},
      {{5.99924, 19.5975, 460.894}, {5.99242, -6.19633, 46.0950}, {1691.64, 8.68975, 14.2823, 31.0426}}};
  for (const ToroTest& test : tests) {
    const Vec<4> found = StarRegionOf(test, {0.6, 0, -0.8});
    for (int k = 0; k < 4; ++k) {
      EXPECT_NEAR(found[k], test.star[k], 5e-6 + 5e-6 * std::fabs(test.star[k])) << test.star[0] << ' ' << k;
    }
  }
}

GasState HllcAlongX(const GasState& left, const GasState& right) {
  return EvaluateOnDevice<GasState>(GYRE_LAMBDA(Index) { return IdealGas{1.4}.HllcFlux<0>(left, right); });
}

GasState EulerFluxAlongX(const GasState& gas) {
  const double mass = gas[kGasDensity] * gas[0];
  const double kinetic = (gas[0] * gas[0] + gas[1] * gas[1] + gas[2] * gas[2]) / 2;
  return {mass * gas[0] + gas[kGasPressure], mass * gas[1], mass * gas[2], mass,
          mass * kinetic + 3.5 * gas[kGasPressure] * gas[0]};
}

GYRE_DEVICE_TEST(Solvers, HllcIsExactForContactsAndSupersonicFlow) {
  for (const double speed : {-0.3, 0.0, 0.4}) {
    const GasState left = MakeGasState({speed, 1, 2}, 1, 0.8);
    const GasState right = MakeGasState({speed, -1, 0}, 0.1, 0.8);
    ExpectSameGas(HllcAlongX(left, right), EulerFluxAlongX(speed >= 0 ? left : right));
  }
  const GasState upstream = MakeGasState({4, 1, 0}, 1, 1);
  ExpectSameGas(HllcAlongX(upstream, MakeGasState({3, 0, 1}, 2, 3)), EulerFluxAlongX(upstream));
}

GYRE_DEVICE_TEST(Solvers, CipProfileReproducesACubic) {
  // 1 - 2 x + 3 x^2 + 4 x^3
  const Vec3 found = EvaluateOnDevice<Vec3>(GYRE_LAMBDA(Index) {
    const CipProfile profile(1, -2, 6, 16);
    return Vec3{profile.ValueAt(0.25), profile.SlopeAt(0.25), profile.SecondDerivativeAt(0.25)};
  });
  EXPECT_DOUBLE_EQ(found[0], 0.75);
  EXPECT_DOUBLE_EQ(found[1], 0.25);
  EXPECT_DOUBLE_EQ(found[2], 12);
}

/// The rates at a cell's first end, at its middle, and at its last end, for advection at speed 1.
Vec3 IdoAdvectionRates(const Vec<9>& values) {
  return EvaluateOnDevice<Vec3>(GYRE_LAMBDA(Index) {
    IdoLine<Vec<1>> own;
    IdoLine<Vec<1>> next;
    for (int i = 0; i < 7; ++i) {
      own[i][0] = values[i];
      next[i][0] = values[i + 2];
    }
    return Vec3{IdoRates(own, own, 1)[0][0], IdoRates(own, own, 1)[1][0], IdoRates(next, next, 1)[0][0]};
  });
}

GYRE_DEVICE_TEST(Solvers, IdoIsExactForACubic) {
  Vec<9> values;
  for (int i = 0; i < 9; ++i) {
    const double x = 0.5 * i - 1;
    values[i] = 20 + x * (-2 + x * (3 + 4 * x));
  }
  const Vec3 rates = IdoAdvectionRates(values);
  EXPECT_NEAR(rates[0], 2, 1e-12);
  EXPECT_NEAR(rates[1], -4, 1e-12);
  EXPECT_NEAR(rates[2], -16, 1e-12);
}

GYRE_DEVICE_TEST(Solvers, IdoChangesACellsMeanOnlyByFluxesThroughItsEnds) {
  // The two ends see the same rough data, so the fluxes through them cancel, diffusion included.
  const Vec3 rates = IdoAdvectionRates({1, 3, 1, 3, 1, 3, 1, 3, 1});
  EXPECT_GT(rates[0], 1);
  EXPECT_NEAR(rates[0] + 4 * rates[1] + rates[2], 0, 1e-13);
}

/// Sets the velocity to the discrete curl of a stream function plus `scale` times the discrete gradient of a
/// potential. Neither crosses the cavity's walls.
void PaintCavity(const UniformGrid& grid, double scale, FieldsView velocity) {
  ForEachGridNode(
      "paint the cavity", grid.Corners(), GYRE_LAMBDA(const Index3& at) {
        const auto stream = [&](double i, double j) {
          const Vec3 x = grid.Position(at, {i, j, 0});
          return std::sin(kPi * x[0]) * std::sin(2 * kPi * x[1]);
        };
        const auto potential = [&](double i, double j) {
          const Vec3 x = grid.Position(at, {i + 0.5, j + 0.5, 0});
          return scale * std::cos(3 * kPi * x[0]) * std::cos(kPi * x[1]);
        };
        velocity.Set(grid.At(at), Vec<2>{stream(0, 1) - stream(0, 0) + potential(0, 0) - potential(-1, 0),
                                         stream(0, 0) - stream(1, 0) + potential(0, 0) - potential(0, -1)} /
                                      grid.spacing[0]);
      });
}

double MaxVelocityDifference(const UniformGrid& grid, FieldsView a, FieldsView b) {
  const auto differenceAt = GYRE_LAMBDA(const Index3& at) {
    const Vec<2> difference = a.Get<2>(grid.At(at)) - b.Get<2>(grid.At(at));
    return std::fabs(difference[0]) + std::fabs(difference[1]);
  };
  return ReduceGridNodes<double>("compare velocities", grid.size, differenceAt, Maximum());
}

GYRE_DEVICE_TEST(Solvers, ProjectionRemovesAGradientAndKeepsACurl) {
  const IncompressibleProblem problem{48, IncompressibleProblem::Scene::Cavity, 100, 1e-10};
  const UniformGrid grid(problem.Shape(), 1, 3);
  GridFields velocity(grid, 2);
  GridFields curl(grid, 2);
  GridFields potential(grid, 1);
  PaintCavity(grid, 1, velocity.View());
  PaintCavity(grid, 0, curl.View());
  // The potential's Laplacian is -10 pi^2 times itself, and its root mean square is a half.
  EXPECT_NEAR(MeasureDivergence(grid, velocity.View()), 5 * kPi * kPi, 0.2);
  Projection({grid, problem.scene}, problem.tolerance).Apply(velocity.View(), potential.View()[0], 0);
  EXPECT_LT(MeasureDivergence(grid, velocity.View()), problem.tolerance);
  EXPECT_LT(MaxVelocityDifference(grid, velocity.View(), curl.View()), 1e-10);
}

double MeasureNamed(Simulation& simulation, const std::string& name) {
  for (const Measure& measure : simulation.Measures()) {
    if (measure.name == name) {
      return measure.value;
    }
  }
  throw Error("There is no measure " + name);
}

void TakeStableSteps(Simulation& simulation, int count) {
  for (int step = 0; step < count; ++step) {
    simulation.Step(simulation.StableStep());
  }
}

GYRE_DEVICE_TEST(Solvers, ConservativeSchemesKeepTheMassWhileTheEnergyChanges) {
  const std::pair<FlowProblem, const char*> cases[] = {
      {VlasovProblem{32, 0.5, 0, 0.1}, "FieldEnergy"},
      {EulerProblem{12, EulerProblem::Scene::RayleighTaylor, 1.4, 5, 0.1, 3, 1, 1}, "KineticEnergy"},
      {PhaseProblem{19, 2, 1, 1, 1, 1, 1, PhaseProblem::Start::Noise, 0.2, 0.5, {}, 1}, "FreeEnergy"},
      {PhaseProblem{9, 3, 1, 1, 1, 1, 1, PhaseProblem::Start::Noise, 0.2, 0.5, {}, 1}, "FreeEnergy"}};
  for (const auto& [problem, energyName] : cases) {
    const std::unique_ptr<Simulation> simulation = StartSimulation(problem);
    const double mass = MeasureNamed(*simulation, "Mass");
    const double energy = MeasureNamed(*simulation, energyName);
    TakeStableSteps(*simulation, 30);
    EXPECT_NEAR(MeasureNamed(*simulation, "Mass") / mass, 1, 1e-13) << energyName;
    EXPECT_GT(std::fabs(MeasureNamed(*simulation, energyName) / energy - 1), 0.01) << energyName;
  }
}

GYRE_DEVICE_TEST(Solvers, AdvectionIsOfThirdOrderAndACopyKeepsItsOwnError) {
  for (const auto scheme : {AdvectionProblem::Scheme::SemiLagrangian, AdvectionProblem::Scheme::Cip}) {
    const auto errorAt = [&](Index resolution) {
      const std::unique_ptr<Simulation> start = StartSimulation(AdvectionProblem{resolution, scheme, 1});
      EXPECT_LT(MeasureNamed(*start, "Error"), 1e-15);
      const std::unique_ptr<Simulation> later = start->Copy();
      TakeStableSteps(*later, resolution / 8);
      const double error = MeasureNamed(*later, "Error");
      EXPECT_LT(MeasureNamed(*start, "Error"), 1e-15);
      return error;
    };
    EXPECT_NEAR(std::log2(errorAt(96) / errorAt(192)), 3, 0.2);
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
