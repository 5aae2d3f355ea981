#include "vtkGyreGradient.h"

#include "Analysis/Gradient/Gradient.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Output/ResultArrays.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>

using gyre::Location;
using gyre::PerQuantity;
using gyre::Text;

vtkStandardNewMacro(vtkGyreGradient);

namespace {

void CheckNames(const PerQuantity<bool>& wanted, const PerQuantity<std::string>& names) {
  const PerQuantity<const char*> properties{{"ResultArrayName", "DivergenceArrayName", "VorticityArrayName",
                                             "QCriterionArrayName", "Lambda2ArrayName",
                                             "SwirlingStrengthArrayName", "EigenHelicityArrayName"}};
  for (int i = 0; i < gyre::kQuantityCount; ++i) {
    if (wanted[i] && names[i].empty()) {
      throw gyre::Error(Text(properties[i], " is empty. Give the array a name."));
    }
    for (int j = 0; j < i; ++j) {
      if (wanted[i] && wanted[j] && names[i] == names[j]) {
        throw gyre::Error(
            Text(properties[j], " and ", properties[i], " are both '", names[i], "'. Change one."));
      }
    }
  }
}

void CheckComponents(const PerQuantity<bool>& wanted, const gyre::FieldSelection& field) {
  const PerQuantity<const char*> properties{{"ComputeGradient", "ComputeDivergence", "ComputeVorticity",
                                             "ComputeQCriterion", "ComputeLambda2", "ComputeSwirlingStrength",
                                             "ComputeEigenHelicity"}};
  for (int i = 1; i < gyre::kQuantityCount; ++i) {
    if (wanted[i] && field.Width() != 3) {
      throw gyre::Error(Text(properties[i], " needs a vector of 2 or 3 components, but '", field.name,
                             "' has ", field.components, ". Set ScalarArray to the velocity, or turn ",
                             properties[i], " off."));
    }
  }
}

} // namespace

void vtkGyreGradient::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  RequireInRange("Method", this->Method, GREEN_GAUSS, FINITE_VOLUME);
  RequireInRange("ResultLocation", this->ResultLocation, SAME_AS_INPUT, POINTS);
  gyre::GradientOptions options;
  options.wanted = {{this->ComputeGradient, this->ComputeDivergence, this->ComputeVorticity,
                     this->ComputeQCriterion, this->ComputeLambda2, this->ComputeSwirlingStrength,
                     this->ComputeEigenHelicity}};
  const PerQuantity<std::string> names{
      {this->ResultArrayName, this->DivergenceArrayName, this->VorticityArrayName, this->QCriterionArrayName,
       this->Lambda2ArrayName, this->SwirlingStrengthArrayName, this->EigenHelicityArrayName}};
  CheckNames(options.wanted, names);

  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareMesh(input, "ScalarArray", gyre::FieldKind::Any);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  if (std::count(options.wanted.begin(), options.wanted.end(), true) == 0) {
    this->Warn("No array was added: turn on ComputeGradient, or another of the Compute options.");
    return;
  }
  CheckComponents(options.wanted, work.field);

  const Location chosen = this->ResultLocation == CELLS ? Location::Cells : Location::Points;
  const Location location = this->ResultLocation == SAME_AS_INPUT ? work.field.location : chosen;
  options.scheme = {static_cast<gyre::GradientMethod>(this->Method), location, this->UseBoundaryValues};
  options.resultType = this->ResultType(work.field.isSingle);
  gyre::FieldInput field = gyre::MarshalField(work.field, work.blocks);
  if (this->Method == FINITE_VOLUME) {
    // OpenFOAM's grad function object leaves a noSlip wall at rest in an MRF zone, too.
    std::replace(field.conditions.begin(), field.conditions.end(), gyre::BoundaryCondition::NoSlip,
                 gyre::BoundaryCondition::Dirichlet);
  }
  const gyre::GradientResult result = gyre::ComputeGradient(*work.mesh, field, options);

  for (std::size_t b = 0; b < work.blocks.size(); ++b) {
    const gyre::Block& block = work.blocks[b];
    for (int i = 0; i < gyre::kQuantityCount; ++i) {
      if (result.arrays[i]) {
        gyre::AttributesOf(targets[b], location)
            ->AddArray(
                gyre::ToVtkArray(result.arrays[i], names[i], block.First(location), block.Count(location)));
      }
    }
  }
  int main = gyre::kQuantityCount - 1;
  while (!options.wanted[main]) {
    --main;
  }
  this->SetMainResult(targets, location, names[main]);
}

void vtkGyreGradient::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "ResultLocation: " << this->ResultLocation << "\n";
  os << indent << "UseBoundaryValues: " << this->UseBoundaryValues << "\n";
  os << indent << "ResultArrayName: " << this->ResultArrayName << "\n";
}
