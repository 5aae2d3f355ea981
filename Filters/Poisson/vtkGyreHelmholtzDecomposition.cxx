#include "vtkGyreHelmholtzDecomposition.h"

#include "Analysis/Helmholtz/Helmholtz.h"
#include "Core/MeshWork.h"
#include "Runtime/Policy/PoissonPolicy.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreHelmholtzDecomposition);

void vtkGyreHelmholtzDecomposition::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareSolve(input, "Vectors", gyre::FieldKind::Vector);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  const gyre::HelmholtzResult result = gyre::Decompose(
      *work.mesh, {this->ReadMasked(work), this->Properties.throughFlow == ThroughFlow::Solenoidal},
      this->OptionsFor(work));
  this->LastHierarchyReused = result.potential.report.reusedHierarchy;
  AddResult(work, targets, result.solenoidal, "Solenoidal");
  this->SetMainResult(targets, work.field.location, "Solenoidal");
  AddResult(work, targets, result.irrotational, "Irrotational");
  AddResult(work, targets, result.potential.solution, "Potential");
  gyre::WarnOfTrouble(result.potential.report, this->OptionsFor(work), "Potential");
  if (result.streamFunction) {
    AddResult(work, targets, result.streamFunction->solution, "Stream Function");
    gyre::WarnOfTrouble(result.streamFunction->report, this->OptionsFor(work), "Stream Function");
  }
}
