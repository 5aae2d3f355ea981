#include "vtkGyreGradient.h"

#include "Analysis/Gradient/Gradient.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"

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
  const auto& given = this->Properties;
  gyre::GradientOptions options;
  options.wanted = {{given.computeGradient, given.computeDivergence, given.computeVorticity,
                     given.computeQCriterion, given.computeLambda2, given.computeSwirlingStrength,
                     given.computeEigenHelicity}};
  const PerQuantity<std::string> names{
      {given.resultArrayName, given.divergenceArrayName, given.vorticityArrayName, given.qCriterionArrayName,
       given.lambda2ArrayName, given.swirlingStrengthArrayName, given.eigenHelicityArrayName}};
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

  const Location chosen = given.resultLocation == ResultLocation::Cells ? Location::Cells : Location::Points;
  const Location location =
      given.resultLocation == ResultLocation::SameAsInput ? work.field.location : chosen;
  options.scheme = {static_cast<gyre::GradientMethod>(given.method), location, given.useBoundaryValues};
  options.resultType = this->ResultType(work.field.isSingle);
  gyre::FieldInput field = gyre::MarshalField(work.field, work.blocks);
  if (given.method == Method::FiniteVolume) {
    // This matches OpenFOAM's grad function object, which leaves a noSlip wall at rest even in an MRF zone.
    std::replace(field.conditions.begin(), field.conditions.end(), gyre::BoundaryCondition::NoSlip,
                 gyre::BoundaryCondition::Dirichlet);
  }
  const gyre::GradientResult result = gyre::ComputeGradient(*work.mesh, field, options);

  for (int i = 0; i < gyre::kQuantityCount; ++i) {
    if (result.arrays[i]) {
      AddResult(work, targets, result.arrays[i], names[i], location);
    }
  }
  int main = gyre::kQuantityCount - 1;
  while (!options.wanted[main]) {
    --main;
  }
  this->SetMainResult(targets, location, names[main]);
}
