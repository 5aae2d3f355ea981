#include "vtkGyrePressureFromVelocity.h"

#include "Analysis/Pressure/Pressure.h"
#include "Core/FieldRate.h"
#include "Core/MeshWork.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyrePressureFromVelocity);

void vtkGyrePressureFromVelocity::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  RequireInRange("Density", this->Density, 0, VTK_DOUBLE_MAX);
  RequireInRange("Viscosity", this->Viscosity, 0, VTK_DOUBLE_MAX);
  // This comes first, because it changes the input and then puts it back.
  gyre::FieldRate rate;
  if (this->IncludeTimeDerivative) {
    rate = gyre::DifferentiateInTime(this, "Vectors", this->OptionalName(1, "ValidMask"));
  }
  if (rate.hasMeshChanged) {
    this->Warn(
        "The mesh changes between time steps, so the pressure leaves out the time derivative. Resample the "
        "flow onto a fixed mesh, or turn IncludeTimeDerivative off.");
  }
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareSolve(input, "Vectors", gyre::FieldKind::Vector);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  const auto [pressure, report] = gyre::RecoverPressure(
      *work.mesh, {this->ReadMasked(work), rate.AsInput(work.blocks), this->Density, this->Viscosity},
      this->OptionsFor(work));
  this->LastHierarchyReused = report.reusedHierarchy;
  this->WarnOfTrouble(report, "Pressure");
  AddResult(work, targets, pressure, "Pressure");
  this->SetMainResult(targets, work.field.location, "Pressure");
}

void vtkGyrePressureFromVelocity::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Density: " << this->Density << "\n";
  os << indent << "Viscosity: " << this->Viscosity << "\n";
  os << indent << "IncludeTimeDerivative: " << this->IncludeTimeDerivative << "\n";
}
