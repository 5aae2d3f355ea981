#include "vtkGyreIncompressibleFlow.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreIncompressibleFlow);

gyre::Scenario vtkGyreIncompressibleFlow::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
