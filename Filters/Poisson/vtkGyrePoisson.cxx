#include "vtkGyrePoisson.h"

#include "Analysis/Poisson/Poisson.h"
#include "Core/MeshWork.h"
#include "Runtime/Policy/PoissonPolicy.h"

#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

using gyre::FieldKind;
using gyre::PoissonProperties;

vtkStandardNewMacro(vtkGyrePoisson);

namespace {

vtkSmartPointer<vtkDoubleArray> ArrayOf(const char* name, const std::vector<double>& values) {
  vtkNew<vtkDoubleArray> array;
  array->SetName(name);
  for (const double value : values) {
    array->InsertNextValue(value);
  }
  return array;
}

void FillResidualTable(const std::vector<double>& residuals, vtkTable* table) {
  vtkNew<vtkIntArray> iterations;
  iterations->SetName("Iteration");
  for (std::size_t row = 0; row < residuals.size(); ++row) {
    iterations->InsertNextValue(static_cast<int>(row));
  }
  table->AddColumn(iterations);
  table->AddColumn(ArrayOf("Residual", residuals));
}

} // namespace

vtkGyrePoisson::vtkGyrePoisson() {
  this->SetNumberOfOutputPorts(2);
}

int vtkGyrePoisson::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkTable");
  return 1;
}

void vtkGyrePoisson::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  const gyre::MeshWork work = this->PrepareSolve(input, "SourceArray", FieldKind::Scalar);
  const std::vector<vtkDataSet*> targets = gyre::PassInput(input, output, work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  const gyre::PoissonInput problem{
      this->ReadMasked(work), this->Properties.boundaryCondition == BoundaryCondition::Dirichlet,
      this->ReadOptional(work, PoissonProperties::kBoundaryValuesIndex, "BoundaryValues", FieldKind::Scalar),
      this->ReadOptional(work, PoissonProperties::kFixedMaskIndex, "FixedMask", FieldKind::Scalar),
      this->ReadOptional(work, PoissonProperties::kBoundaryGradientIndex, "BoundaryGradient",
                         FieldKind::Vector)};
  gyre::SolveOptions options = this->OptionsFor(work);
  options.solver = static_cast<gyre::PoissonSolver>(this->Properties.solver);
  const auto [solution, report] = gyre::SolvePoisson(*work.mesh, problem, options);

  this->LastHierarchyReused = report.reusedHierarchy;
  gyre::WarnOfTrouble(report, options, "Solution");
  AddResult(work, targets, solution, "Solution");
  this->SetMainResult(targets, work.field.location, "Solution");
  if (report.removedSources.empty()) {
    output->GetFieldData()->RemoveArray("RemovedSource");
  } else {
    output->GetFieldData()->AddArray(ArrayOf("RemovedSource", report.removedSources));
  }
  gyre::WarnOfImbalance(report);
  // Only the first rank fills the table, because ParaView's views append those of all ranks.
  FillResidualTable(gyre::Ranks().Rank() == 0 ? report.residuals : std::vector<double>(),
                    vtkTable::GetData(outputs, 1));
}
