#include "vtkGyreCompressibleFlow.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreCompressibleFlow);

namespace {

/// IDO-CF has no limiter, and its ripples beside a greater jump would make a density negative.
constexpr double kMaxLayerRatio = 100;

} // namespace

vtkGyreCompressibleFlow::vtkGyreCompressibleFlow() {
  this->SetNumberOfOutputPorts(FRONT_PORT + 1);
}

gyre::Scenario vtkGyreCompressibleFlow::Describe() const {
  return this->Properties.problem < Problem::ShockTube ? this->DescribeOneGas() : this->DescribeTwoGases();
}

gyre::Scenario vtkGyreCompressibleFlow::DescribeOneGas() const {
  const auto& given = this->Properties;
  const bool hasLayers = given.problem == Problem::RayleighTaylor;
  const int resolution = this->ChooseResolution(256, 8);
  const double densityRatio = given.densityRatio != 0 ? given.densityRatio : 2;
  gyre::RequireInRange("Amplitude", given.amplitude, 0, std::sqrt(given.gamma * given.pressure) / 2);
  if (hasLayers) {
    gyre::RequireInRange("DensityRatio", densityRatio, 1 / kMaxLayerRatio, kMaxLayerRatio);
    gyre::RequireInRange("NumberOfWaves", given.numberOfWaves, 1, resolution / 4.0);
    if (const double weight = given.gravity * densityRatio / 2; given.pressure <= weight) {
      throw gyre::Error(
          gyre::Text("The upper layer weighs ", weight,
                     ", so nothing is left of the pressure at the top. Raise Pressure, or lower Gravity."));
    }
  }
  return {gyre::EulerProblem{resolution, static_cast<gyre::EulerProblem::Scene>(given.problem), given.gamma,
                             given.pressure, given.amplitude, densityRatio, given.gravity,
                             given.numberOfWaves},
          hasLayers ? 3.0 : 1.0, 2e-6 * resolution};
}

gyre::Scenario vtkGyreCompressibleFlow::DescribeTwoGases() const {
  const auto& given = this->Properties;
  const bool isTube = given.problem == Problem::ShockTube;
  const int resolution = isTube ? this->ChooseResolution(400, 8) : this->ChooseResolution(128, 24, 3);
  const double densityRatio = given.densityRatio != 0 ? given.densityRatio : (isTube ? 0.125 : 0.138);
  const double endTime = isTube ? 0.2 : (given.problem == Problem::MovingBubble ? 2 : 2.4 / given.machNumber);
  return {gyre::TwoGasProblem{resolution,
                              static_cast<gyre::TwoGasProblem::Scene>(this->GetProblem() -
                                                                      static_cast<int>(Problem::ShockTube)),
                              {given.gamma, given.secondGamma},
                              densityRatio,
                              given.pressureRatio,
                              given.machNumber},
          endTime, 6e-7 * resolution};
}
