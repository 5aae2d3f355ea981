#include "vtkSMGyreMeshDomain.h"

#include "InputFacts.h"

#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>

vtkStandardNewMacro(vtkSMGyreMeshDomain);

int vtkSMGyreMeshDomain::IsInDomain(vtkSMProperty* property) {
  const vtkSMUncheckedPropertyHelper inputs(property);
  for (unsigned i = 0; i < inputs.GetNumberOfElements(); ++i) {
    if (auto* source = vtkSMSourceProxy::SafeDownCast(inputs.GetAsProxy(i))) {
      vtkPVDataInformation* data = source->GetDataInformation(inputs.GetOutputPort(i));
      const bool isContinuous =
          data->GetNumberOfTimeSteps() == 0 && data->GetTimeRange()[1] > data->GetTimeRange()[0];
      if (gyre::SpannedAxes(data) < this->Axes ||
          (data->GetNumberOfTimeSteps() < this->TimeSteps && !isContinuous)) {
        return NOT_IN_DOMAIN;
      }
    }
  }
  return IN_DOMAIN;
}

int vtkSMGyreMeshDomain::ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) {
  element->GetScalarAttribute("axes", &this->Axes);
  element->GetScalarAttribute("time_steps", &this->TimeSteps);
  return this->Superclass::ReadXMLAttributes(property, element);
}
