#include "vtkGyreVlasovPoisson.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreVlasovPoisson);

gyre::Scenario vtkGyreVlasovPoisson::Describe() const {
  RequireInRange("Problem", this->Problem, TWO_STREAM, LANDAU_DAMPING);
  const bool hasBeams = this->Problem == TWO_STREAM;
  const double waveNumber = this->WaveNumber != 0 ? this->WaveNumber : (hasBeams ? 0.2 : 0.5);
  const double beamSpeed = hasBeams ? this->BeamSpeed : 0;
  RequireInRange("WaveNumber", waveNumber, 1e-3, 1e3);
  RequireInRange("BeamSpeed", beamSpeed, 0, 100);
  RequireInRange("Amplitude", this->Amplitude, 0, 1);
  const gyre::VlasovProblem problem{this->ChooseResolution(256, 8), waveNumber, beamSpeed, this->Amplitude};
  gyre::Scenario scenario{problem, hasBeams ? 60.0 : 40.0, 6e-7};
  if (const double spacing = problem.Shape().spacing[1]; spacing > 1) {
    scenario.warning = gyre::Text("The points are ", spacing,
                                  " thermal speeds apart, too far to resolve a beam. Raise Resolution.");
  }
  return scenario;
}

void vtkGyreVlasovPoisson::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Problem: " << this->Problem << "\n";
  os << indent << "WaveNumber: " << this->WaveNumber << "\n";
  os << indent << "BeamSpeed: " << this->BeamSpeed << "\n";
  os << indent << "Amplitude: " << this->Amplitude << "\n";
}
