#include "vtkGyreVlasovPoisson.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreVlasovPoisson);

gyre::Scenario vtkGyreVlasovPoisson::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
