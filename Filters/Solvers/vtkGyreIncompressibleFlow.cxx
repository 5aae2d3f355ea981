#include "vtkGyreIncompressibleFlow.h"

#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreIncompressibleFlow);

gyre::Scenario vtkGyreIncompressibleFlow::Describe() const {
  const auto& given = this->Properties;
  const bool isCavity = given.problem == Problem::Cavity;
  const int resolution = isCavity ? this->ChooseResolution(128, 8) : this->ChooseResolution(384, 48);
  return {gyre::IncompressibleProblem{resolution,
                                      static_cast<gyre::IncompressibleProblem::Scene>(given.problem),
                                      given.reynoldsNumber, given.tolerance},
          isCavity ? 40.0 : 60.0, (isCavity ? 2e-7 : 2e-8) * resolution};
}
