#include "vtkGyreAdvection.h"

#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreAdvection);

gyre::Scenario vtkGyreAdvection::Describe() const {
  RequireInRange("Scheme", this->Scheme, CUBIC_SEMI_LAGRANGIAN, CIP);
  RequirePositive("FrontWidth", this->FrontWidth);
  const int resolution = this->ChooseResolution(512, 8);
  return {gyre::AdvectionProblem{resolution, static_cast<gyre::AdvectionProblem::Scheme>(this->Scheme),
                                 this->FrontWidth},
          8, 5e-9 * resolution};
}

void vtkGyreAdvection::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Scheme: " << this->Scheme << "\n";
  os << indent << "FrontWidth: " << this->FrontWidth << "\n";
}
