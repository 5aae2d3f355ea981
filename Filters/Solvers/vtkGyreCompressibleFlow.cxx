#include "vtkGyreCompressibleFlow.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreCompressibleFlow);

namespace {

constexpr double kMinGamma = 1.01;
constexpr double kMaxGamma = 10;
/// IDO-CF has no limiter, and its ripples beside a greater jump would make a density negative.
constexpr double kMaxLayerRatio = 100;

} // namespace

vtkGyreCompressibleFlow::vtkGyreCompressibleFlow() {
  this->SetNumberOfOutputPorts(FRONT_PORT + 1);
}

gyre::Scenario vtkGyreCompressibleFlow::Describe() const {
  RequireInRange("Problem", this->Problem, RAYLEIGH_TAYLOR, SHOCK_BUBBLE);
  RequireInRange("Gamma", this->Gamma, kMinGamma, kMaxGamma);
  return this->Problem < SHOCK_TUBE ? this->DescribeOneGas() : this->DescribeTwoGases();
}

gyre::Scenario vtkGyreCompressibleFlow::DescribeOneGas() const {
  const bool hasLayers = this->Problem == RAYLEIGH_TAYLOR;
  const int resolution = this->ChooseResolution(256, 8);
  const double densityRatio = this->DensityRatio != 0 ? this->DensityRatio : 2;
  RequirePositive("Pressure", this->Pressure);
  RequireInRange("Amplitude", this->Amplitude, 0, std::sqrt(this->Gamma * this->Pressure) / 2);
  if (hasLayers) {
    RequireInRange("DensityRatio", densityRatio, 1 / kMaxLayerRatio, kMaxLayerRatio);
    RequireInRange("Gravity", this->Gravity, 0, VTK_DOUBLE_MAX);
    RequireInRange("NumberOfWaves", this->NumberOfWaves, 1, resolution / 4.0);
    if (const double weight = this->Gravity * densityRatio / 2; this->Pressure <= weight) {
      throw gyre::Error(
          gyre::Text("The upper layer weighs ", weight,
                     ", so nothing is left of the pressure at the top. Raise Pressure, or lower Gravity."));
    }
  }
  return {gyre::EulerProblem{resolution, static_cast<gyre::EulerProblem::Scene>(this->Problem), this->Gamma,
                             this->Pressure, this->Amplitude, densityRatio, this->Gravity,
                             this->NumberOfWaves},
          hasLayers ? 3.0 : 1.0, 2e-6 * resolution};
}

gyre::Scenario vtkGyreCompressibleFlow::DescribeTwoGases() const {
  const bool isTube = this->Problem == SHOCK_TUBE;
  const int resolution = isTube ? this->ChooseResolution(400, 8) : this->ChooseResolution(128, 24, 3);
  const double densityRatio = this->DensityRatio != 0 ? this->DensityRatio : (isTube ? 0.125 : 0.138);
  RequireInRange("SecondGamma", this->SecondGamma, kMinGamma, kMaxGamma);
  RequireInRange("DensityRatio", densityRatio, 1e-3, 1e3);
  RequireInRange("PressureRatio", this->PressureRatio, 1e-3, 1e3);
  RequireInRange("MachNumber", this->MachNumber, 1, 10);
  const double endTime = isTube ? 0.2 : (this->Problem == MOVING_BUBBLE ? 2 : 2.4 / this->MachNumber);
  return {gyre::TwoGasProblem{resolution,
                              static_cast<gyre::TwoGasProblem::Scene>(this->Problem - SHOCK_TUBE),
                              {this->Gamma, this->SecondGamma},
                              densityRatio,
                              this->PressureRatio,
                              this->MachNumber},
          endTime, 6e-7 * resolution};
}

void vtkGyreCompressibleFlow::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Problem: " << this->Problem << "\n";
  os << indent << "Gamma: " << this->Gamma << "\n";
  os << indent << "SecondGamma: " << this->SecondGamma << "\n";
  os << indent << "DensityRatio: " << this->DensityRatio << "\n";
  os << indent << "Gravity: " << this->Gravity << "\n";
  os << indent << "Pressure: " << this->Pressure << "\n";
  os << indent << "Amplitude: " << this->Amplitude << "\n";
  os << indent << "NumberOfWaves: " << this->NumberOfWaves << "\n";
  os << indent << "PressureRatio: " << this->PressureRatio << "\n";
  os << indent << "MachNumber: " << this->MachNumber << "\n";
}
