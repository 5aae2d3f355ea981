#include "InputFacts.h"

#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>

namespace gyre {

int SpannedAxes(vtkPVDataInformation* data) {
  const double* bounds = data->GetBounds();
  int axes = 0;
  for (int low = 0; low < 6 && data->GetNumberOfCells() > 0; low += 2) {
    axes += bounds[low + 1] > bounds[low] ? 1 : 0;
  }
  return axes;
}

VectorChoice LikeliestVelocity(vtkPVDataInformation* data, int preferredAssociation) {
  const int other = preferredAssociation == vtkDataObject::CELL ? vtkDataObject::POINT : vtkDataObject::CELL;
  VectorChoice best;
  for (const int association : {preferredAssociation, other}) {
    vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
    for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
      vtkPVArrayInformation* array = arrays->GetArrayInformation(i);
      const int components = array->GetNumberOfComponents();
      const VelocityOdds odds = OddsOfVelocity(array->GetName());
      if ((components == 2 || components == 3) && (best.name.empty() || odds > best.odds)) {
        best = {array->GetName(), association, odds};
      }
    }
  }
  return best;
}

} // namespace gyre
