#include "vtkGyrePoisson.h"

#include "Analysis/Poisson/Poisson.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"

#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <cmath>

using gyre::FieldKind;
using gyre::PoissonProperties;
using gyre::Text;

vtkStandardNewMacro(vtkGyrePoisson);

namespace {

/// A source that misses the compatibility condition by less than this share may do so by discretisation
/// error.
constexpr double kRemovedShareToWarnOf = 0.05;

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

std::string IncompatibleSourceWarning(const std::vector<double>& removed) {
  const double largest = *std::max_element(removed.begin(), removed.end(),
                                           [](double a, double b) { return std::fabs(a) < std::fabs(b); });
  return Text(
      "The source is incompatible with the flux through the boundary, and no value is fixed. The constant ",
      largest, " was removed from its mean",
      removed.size() > 1 ? Text(" in one of ", removed.size(), " regions") : "",
      "; see the field data RemovedSource. To keep the source, set BoundaryGradient or FixedMask.");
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
  this->WarnOfTrouble(report, "Solution");
  AddResult(work, targets, solution, "Solution");
  this->SetMainResult(targets, work.field.location, "Solution");
  if (report.removedSources.empty()) {
    output->GetFieldData()->RemoveArray("RemovedSource");
  } else {
    output->GetFieldData()->AddArray(ArrayOf("RemovedSource", report.removedSources));
  }
  if (report.removedShare > kRemovedShareToWarnOf) {
    this->Warn(IncompatibleSourceWarning(report.removedSources));
  }
  // Only the first rank fills the table, because ParaView's views append those of all ranks.
  FillResidualTable(gyre::Ranks().Rank() == 0 ? report.residuals : std::vector<double>(),
                    vtkTable::GetData(outputs, 1));
}
