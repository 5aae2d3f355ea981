#include "vtkGyreBurgers.h"

#include "Runtime/Policy/Scenarios.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreBurgers);

gyre::Scenario vtkGyreBurgers::Describe() const {
  return gyre::ScenarioFrom(this->Properties, this->GetResolution());
}
