#include "vtkGyreCompressibleFlow.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreCompressibleFlow);

vtkGyreCompressibleFlow::vtkGyreCompressibleFlow() {
  this->SetNumberOfOutputPorts(FRONT_PORT + 1);
}

gyre::Scenario vtkGyreCompressibleFlow::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
