#include "Runtime/Policy/Scenarios.h"

#include "Core/Exec/Error.h"

#include <cmath>

namespace gyre {
namespace {

int ChooseResolution(int asked, int usual, int lowest, int dimension = 2) {
  const int highest = dimension == 2 ? 32768 : 1024;
  if (asked > highest) {
    throw Error(Text("Resolution is ", asked, ". Set it to ", highest,
                     " or less, which keeps the grid within 2^31 - 1 nodes."));
  }
  const int resolution = asked == 0 ? usual : asked;
  RequireInRange("Resolution", resolution, lowest, highest);
  return resolution;
}

/// IDO-CF has no limiter, and its ripples beside a greater jump would make a density negative.
constexpr double kMaxLayerRatio = 100;

Scenario ScenarioOfOneGas(const CompressibleFlowProperties& given) {
  using Problem = CompressibleFlowProperties::Problem;
  const bool hasLayers = given.problem == Problem::RayleighTaylor;
  const int resolution = ChooseResolution(given.resolution, 256, 8);
  const double densityRatio = given.densityRatio != 0 ? given.densityRatio : 2;
  RequireInRange("Amplitude", given.amplitude, 0, std::sqrt(given.gamma * given.pressure) / 2);
  if (hasLayers) {
    RequireInRange("DensityRatio", densityRatio, 1 / kMaxLayerRatio, kMaxLayerRatio);
    RequireInRange("NumberOfWaves", given.numberOfWaves, 1, resolution / 4.0);
    if (const double weight = given.gravity * densityRatio / 2; given.pressure <= weight) {
      throw Error(Text("The upper layer weighs ", weight,
                       ", so nothing is left of the pressure at the top. Raise Pressure, or lower Gravity."));
    }
  }
  return {EulerProblem{resolution, static_cast<EulerProblem::Scene>(given.problem), given.gamma,
                       given.pressure, given.amplitude, densityRatio, given.gravity, given.numberOfWaves},
          hasLayers ? 3.0 : 1.0, 2e-6 * resolution};
}

Scenario ScenarioOfTwoGases(const CompressibleFlowProperties& given) {
  using Problem = CompressibleFlowProperties::Problem;
  const bool isTube = given.problem == Problem::ShockTube;
  const int resolution =
      isTube ? ChooseResolution(given.resolution, 400, 8) : ChooseResolution(given.resolution, 128, 24, 3);
  const double densityRatio = given.densityRatio != 0 ? given.densityRatio : (isTube ? 0.125 : 0.138);
  const double endTime = isTube ? 0.2 : (given.problem == Problem::MovingBubble ? 2 : 2.4 / given.machNumber);
  return {TwoGasProblem{resolution,
                        static_cast<TwoGasProblem::Scene>(static_cast<int>(given.problem) -
                                                          static_cast<int>(Problem::ShockTube)),
                        {given.gamma, given.secondGamma},
                        densityRatio,
                        given.pressureRatio,
                        given.machNumber},
          endTime, 6e-7 * resolution};
}

} // namespace

Scenario ScenarioFrom(const AdvectionProperties& given) {
  const int resolution = ChooseResolution(given.resolution, 512, 8);
  return {AdvectionProblem{resolution, static_cast<AdvectionProblem::Scheme>(given.scheme), given.frontWidth},
          8, 5e-9 * resolution};
}

Scenario ScenarioFrom(const BurgersProperties& given) {
  constexpr double kMaxCellReynolds = 8;
  const int resolution = ChooseResolution(given.resolution, 256, 8);
  const double stepRate = resolution * (1.2 * given.speed + 3.6 * given.viscosity * resolution);
  Scenario scenario{BurgersProblem{resolution, given.viscosity, given.speed}, 0.5 / given.speed,
                    2e-8 * stepRate};
  if (const double needed = given.speed / (kMaxCellReynolds * given.viscosity); resolution < needed) {
    scenario.warning = Text("The shocks will be thinner than a cell, so they ripple and move at the "
                            "wrong speed. Raise Viscosity, or Resolution to ",
                            std::ceil(needed), ".");
  }
  return scenario;
}

Scenario ScenarioFrom(const CompressibleFlowProperties& given) {
  using Problem = CompressibleFlowProperties::Problem;
  return given.problem < Problem::ShockTube ? ScenarioOfOneGas(given) : ScenarioOfTwoGases(given);
}

Scenario ScenarioFrom(const IncompressibleFlowProperties& given) {
  using Problem = IncompressibleFlowProperties::Problem;
  const bool isCavity = given.problem == Problem::Cavity;
  const int resolution =
      isCavity ? ChooseResolution(given.resolution, 128, 8) : ChooseResolution(given.resolution, 384, 48);
  return {IncompressibleProblem{resolution, static_cast<IncompressibleProblem::Scene>(given.problem),
                                given.reynoldsNumber, given.tolerance},
          isCavity ? 40.0 : 60.0, (isCavity ? 2e-7 : 2e-8) * resolution};
}

Scenario ScenarioFrom(const PhaseSeparationProperties& given) {
  const int dimension = static_cast<int>(given.dimension);
  const int resolution = ChooseResolution(given.resolution, dimension == 2 ? 256 : 64, 4, dimension);
  // The fastest mode grows at a quarter of this rate.
  const double rate = given.mobility * given.quenchDepth * given.quenchDepth / given.gradientEnergy;
  const double width = std::sqrt(2 * given.gradientEnergy / given.quenchDepth);
  Scenario scenario{PhaseProblem{resolution, dimension, given.cellSize, given.mobility, given.quenchDepth,
                                 given.saturation, given.gradientEnergy,
                                 static_cast<PhaseProblem::Start>(given.initialState), given.mean,
                                 given.amplitude, given.mode, given.randomSeed},
                    400 / rate, 2e-8 * dimension * rate * std::pow(width / given.cellSize, 4)};
  if (width < given.cellSize / 2) {
    scenario.warning =
        Text("An interface is only ", width,
             " wide, so it will stick to the grid. Lower CellSize to that, or raise GradientEnergy.");
  }
  return scenario;
}

Scenario ScenarioFrom(const VlasovPoissonProperties& given) {
  using Problem = VlasovPoissonProperties::Problem;
  const bool hasBeams = given.problem == Problem::TwoStream;
  const double waveNumber = given.waveNumber != 0 ? given.waveNumber : (hasBeams ? 0.2 : 0.5);
  const double beamSpeed = hasBeams ? given.beamSpeed : 0;
  const VlasovProblem problem{ChooseResolution(given.resolution, 256, 8), waveNumber, beamSpeed,
                              given.amplitude};
  Scenario scenario{problem, hasBeams ? 60.0 : 40.0, 6e-7};
  if (const double spacing = problem.Shape().spacing[1]; spacing > 1) {
    scenario.warning = Text("The points are ", spacing,
                            " thermal speeds apart, too far to resolve a beam. Raise Resolution.");
  }
  return scenario;
}

} // namespace gyre
