#include "vtkGyrePhaseSeparation.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyrePhaseSeparation);

gyre::Scenario vtkGyrePhaseSeparation::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
