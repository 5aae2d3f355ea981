#include "vtkGyreVlasovPoisson.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreVlasovPoisson);

gyre::Scenario vtkGyreVlasovPoisson::Describe() const {
  const auto& given = this->Properties;
  const bool hasBeams = given.problem == Problem::TwoStream;
  const double waveNumber = given.waveNumber != 0 ? given.waveNumber : (hasBeams ? 0.2 : 0.5);
  const double beamSpeed = hasBeams ? given.beamSpeed : 0;
  const gyre::VlasovProblem problem{this->ChooseResolution(256, 8), waveNumber, beamSpeed, given.amplitude};
  gyre::Scenario scenario{problem, hasBeams ? 60.0 : 40.0, 6e-7};
  if (const double spacing = problem.Shape().spacing[1]; spacing > 1) {
    scenario.warning = gyre::Text("The points are ", spacing,
                                  " thermal speeds apart, too far to resolve a beam. Raise Resolution.");
  }
  return scenario;
}
