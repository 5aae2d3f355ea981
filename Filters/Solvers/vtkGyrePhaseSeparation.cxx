#include "vtkGyrePhaseSeparation.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyrePhaseSeparation);

gyre::Scenario vtkGyrePhaseSeparation::Describe() const {
  RequireInRange("Dimension", this->Dimension, 2, 3);
  RequireInRange("InitialState", this->InitialState, NOISE, MODE);
  RequirePositive("Mobility", this->Mobility);
  RequirePositive("QuenchDepth", this->QuenchDepth);
  RequirePositive("Saturation", this->Saturation);
  RequirePositive("GradientEnergy", this->GradientEnergy);
  RequirePositive("CellSize", this->CellSize);
  RequireFinite("Mean", this->Mean);
  RequireInRange("Amplitude", this->Amplitude, 0, VTK_DOUBLE_MAX);
  const int resolution = this->ChooseResolution(this->Dimension == 2 ? 256 : 64, 4, this->Dimension);
  // The fastest mode grows at a quarter of this rate.
  const double rate = this->Mobility * this->QuenchDepth * this->QuenchDepth / this->GradientEnergy;
  const double width = std::sqrt(2 * this->GradientEnergy / this->QuenchDepth);
  gyre::Scenario scenario{gyre::PhaseProblem{resolution,
                                             this->Dimension,
                                             this->CellSize,
                                             this->Mobility,
                                             this->QuenchDepth,
                                             this->Saturation,
                                             this->GradientEnergy,
                                             static_cast<gyre::PhaseProblem::Start>(this->InitialState),
                                             this->Mean,
                                             this->Amplitude,
                                             {this->Mode[0], this->Mode[1], this->Mode[2]},
                                             this->RandomSeed},
                          400 / rate, 2e-8 * this->Dimension * rate * std::pow(width / this->CellSize, 4)};
  if (width < this->CellSize / 2) {
    scenario.warning =
        gyre::Text("An interface is only ", width,
                   " wide, so it will stick to the grid. Lower CellSize to that, or raise GradientEnergy.");
  }
  return scenario;
}

void vtkGyrePhaseSeparation::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Dimension: " << this->Dimension << "\n";
  os << indent << "Mobility: " << this->Mobility << "\n";
  os << indent << "QuenchDepth: " << this->QuenchDepth << "\n";
  os << indent << "Saturation: " << this->Saturation << "\n";
  os << indent << "GradientEnergy: " << this->GradientEnergy << "\n";
  os << indent << "InitialState: " << this->InitialState << "\n";
  os << indent << "Mean: " << this->Mean << "\n";
  os << indent << "Amplitude: " << this->Amplitude << "\n";
  os << indent << "RandomSeed: " << this->RandomSeed << "\n";
  os << indent << "CellSize: " << this->CellSize << "\n";
}
