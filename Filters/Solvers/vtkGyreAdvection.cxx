#include "vtkGyreAdvection.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreAdvection);

gyre::Scenario vtkGyreAdvection::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
