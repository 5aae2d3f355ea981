#include "vtkGyreGradient.h"

#include "Core/MeshWork.h"
#include "Runtime/Policy/GradientPolicy.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreGradient);

void vtkGyreGradient::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  const gyre::GradientRequest request(this->Properties);
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareMesh(input, "ScalarArray", gyre::FieldKind::Any);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr || !request.Suits(work.field.name, work.field.components)) {
    return;
  }
  const gyre::GradientResult result = request.Compute(*work.mesh, gyre::MarshalField(work.field, work.blocks),
                                                      this->ResultType(work.field.isSingle));
  const gyre::Location location = request.ResultLocation(work.field.location);
  for (int i = 0; i < gyre::kQuantityCount; ++i) {
    if (result.arrays[i]) {
      AddResult(work, targets, result.arrays[i], request.names[i], location);
    }
  }
  this->SetMainResult(targets, location, request.MainName());
}
