#include "vtkGyreAdvection.h"

#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreAdvection);

gyre::Scenario vtkGyreAdvection::Describe() const {
  const int resolution = this->ChooseResolution(512, 8);
  return {gyre::AdvectionProblem{resolution,
                                 static_cast<gyre::AdvectionProblem::Scheme>(this->Properties.scheme),
                                 this->Properties.frontWidth},
          8, 5e-9 * resolution};
}
