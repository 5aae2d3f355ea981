#include "vtkSMGyreVelocityDomain.h"

#include "InputFacts.h"
#include "UserAction.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>

vtkStandardNewMacro(vtkSMGyreVelocityDomain);

void vtkSMGyreVelocityDomain::Update(vtkSMProperty* changed) {
  this->Superclass::Update(changed);
  // An optional input may come long after the defaults were set.
  const char* chosen = vtkSMPropertyHelper(this->GetProperty()).GetInputArrayNameToProcess();
  vtkSMProperty* input = this->GetRequiredProperty("Input");
  const bool isOptional =
      input->GetHints() != nullptr && input->GetHints()->FindNestedElementByName("Optional") != nullptr;
  if (isOptional && gyre::IsUserAction() && (chosen == nullptr || *chosen == '\0') &&
      this->GetNumberOfStrings() > 0) {
    this->SetDefaultValues(this->GetProperty(), false);
  }
}

int vtkSMGyreVelocityDomain::SetDefaultValues(vtkSMProperty* property, bool useUnchecked) {
  const int isSet = this->Superclass::SetDefaultValues(property, useUnchecked);
  vtkPVDataInformation* data = this->GetInputDataInformation("Input");
  if (isSet == 0 || data == nullptr) {
    return isSet;
  }
  const bool isUser = gyre::IsUserAction();
  const bool wantsVector = this->GetAttributeType() == vtkDataSetAttributes::VECTORS;
  const auto hasActive = [&](int association) {
    return data->GetAttributeInformation(association)
               ->GetAttributeInformation(vtkDataSetAttributes::VECTORS) != nullptr;
  };
  if (!isUser && (!wantsVector || hasActive(vtkDataObject::POINT) || hasActive(vtkDataObject::CELL))) {
    return isSet;
  }
  vtkSMPropertyHelper selection(property);
  selection.SetUseUnchecked(useUnchecked);
  // If a name is on both points and cells, the point values are most often interpolated from the solver's
  // cell values.
  const gyre::VectorChoice best =
      gyre::LikeliestVelocity(data, isUser ? vtkDataObject::CELL : selection.GetInputArrayAssociation());
  const char* stock = selection.GetInputArrayNameToProcess();
  const gyre::VelocityOdds toBeat =
      wantsVector ? gyre::OddsOfVelocity(stock != nullptr ? stock : "") : gyre::VelocityOdds::Momentum;
  if (!isUser && toBeat != gyre::VelocityOdds::Excluded) {
    return isSet;
  }
  // Among vectors that no name recommends, ParaView's choice stands.
  const bool ties = best.odds == toBeat && wantsVector && toBeat > gyre::VelocityOdds::Unknown;
  if (best.odds > toBeat || (isUser && (ties || (stock != nullptr && best.name == stock)))) {
    selection.SetInputArrayToProcess(best.association, best.name.c_str());
  }
  return isSet;
}
