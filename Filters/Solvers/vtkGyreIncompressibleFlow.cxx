#include "vtkGyreIncompressibleFlow.h"

#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreIncompressibleFlow);

gyre::Scenario vtkGyreIncompressibleFlow::Describe() const {
  RequireInRange("Problem", this->Problem, CYLINDER, CAVITY);
  RequireInRange("ReynoldsNumber", this->ReynoldsNumber, 1, 1e4);
  RequireInRange("Tolerance", this->Tolerance, 1e-12, 0.1);
  const bool isCavity = this->Problem == CAVITY;
  const int resolution = isCavity ? this->ChooseResolution(128, 8) : this->ChooseResolution(384, 48);
  return {gyre::IncompressibleProblem{resolution,
                                      static_cast<gyre::IncompressibleProblem::Scene>(this->Problem),
                                      this->ReynoldsNumber, this->Tolerance},
          isCavity ? 40.0 : 60.0, (isCavity ? 2e-7 : 2e-8) * resolution};
}

void vtkGyreIncompressibleFlow::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Problem: " << this->Problem << "\n";
  os << indent << "ReynoldsNumber: " << this->ReynoldsNumber << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}
