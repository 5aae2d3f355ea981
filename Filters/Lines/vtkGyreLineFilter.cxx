#include "vtkGyreLineFilter.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Lines/SeedPlan.h"
#include "Output/LineOutput.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPointData.h>

#include <cmath>

using gyre::Ranks;
using gyre::Text;

static_assert(vtkGyreLineFilter::RUNGE_KUTTA45 == static_cast<int>(gyre::Integrator::RungeKutta45) &&
              vtkGyreLineFilter::CELL_LENGTH_UNIT == static_cast<int>(gyre::StepUnit::CellLength));

namespace {

constexpr int kSeedPort = 1;

/// As in ParaView's tracer, a limit of 0 is the first step. An error of 0 fixes the steps.
void ResolveZeros(gyre::StepOptions& steps) {
  if (steps.maxError == 0) {
    steps.minimum = steps.maximum = steps.initial;
    steps.maxError = 1;
  }
  steps.maximum = steps.maximum > 0 ? steps.maximum : std::max(steps.initial, steps.minimum);
  steps.minimum = steps.minimum > 0 ? steps.minimum : std::min(steps.initial, steps.maximum);
}

} // namespace

vtkGyreLineFilter::vtkGyreLineFilter() {
  this->SetNumberOfInputPorts(2);
}

int vtkGyreLineFilter::FillOutputPortInformation(int /*port*/, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

int vtkGyreLineFilter::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                           vtkInformationVector* outputs) {
  this->SeedRefusal = gyre::HoldBackInfeasibleSeeds(this, kSeedPort);
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

double vtkGyreLineFilter::EstimateCoreSeconds(vtkInformationVector** inputs) {
  constexpr double kSecondsPerStep = 5e-7;
  constexpr int kUsualSteps = 400;
  const auto seeds = vtkDataObject::GetData(inputs[kSeedPort])->GetNumberOfElements(vtkDataObject::POINT);
  return this->Superclass::EstimateCoreSeconds(inputs) +
         kSecondsPerStep * static_cast<double>(seeds) *
             std::clamp(this->MaximumNumberOfSteps, 0, kUsualSteps);
}

gyre::TraceOptions vtkGyreLineFilter::ChooseOptions() const {
  if (!this->SeedRefusal.empty()) {
    throw gyre::Error(this->SeedRefusal);
  }
  RequireInRange("IntegratorType", this->IntegratorType, RUNGE_KUTTA2, RUNGE_KUTTA45);
  RequireInRange("IntegrationStepUnit", this->IntegrationStepUnit, LENGTH_UNIT, CELL_LENGTH_UNIT);
  RequireInRange("MaximumSteps", this->MaximumNumberOfSteps, 1, VTK_INT_MAX);
  RequireInRange("GapTolerance", this->GapTolerance, 0, 0.5);
  RequireInRange("Frame", this->Frame, ABSOLUTE_FRAME, RELATIVE_FRAME);
  RequireInRange("PeriodicLines", this->PeriodicLines, WRAP, UNROLL);
  RequirePositive("InitialStepLength", this->InitialIntegrationStep);
  if (this->IntegratorType == RUNGE_KUTTA45) {
    RequireInRange("MaximumStepLength", this->MaximumIntegrationStep, 0, VTK_DOUBLE_MAX);
    RequireInRange("MinimumStepLength", this->MinimumIntegrationStep, 0,
                   this->MaximumIntegrationStep > 0 ? this->MaximumIntegrationStep : VTK_DOUBLE_MAX);
    RequireInRange("MaximumError", this->MaximumError, 0, VTK_DOUBLE_MAX);
  }
  gyre::TraceOptions options;
  options.steps = {static_cast<gyre::Integrator>(this->IntegratorType),
                   static_cast<gyre::StepUnit>(this->IntegrationStepUnit),
                   this->InitialIntegrationStep,
                   this->MinimumIntegrationStep,
                   this->MaximumIntegrationStep,
                   this->MaximumError,
                   this->MaximumNumberOfSteps};
  ResolveZeros(options.steps);
  options.crossesSeams = this->MergesPoints();
  options.gapTolerance = this->GapTolerance;
  options.wraps = this->PeriodicLines == WRAP;
  return options;
}

gyre::MeshWork vtkGyreLineFilter::PrepareFlowMesh(vtkDataObject* input) {
  gyre::MeshWork work = this->PrepareMesh(input, "Vectors", gyre::FieldKind::Vector);
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    this->Warn("There are no lines: the input's cells are lines themselves. Give it a 2D or 3D mesh.");
    work.mesh = nullptr;
  }
  this->CheckFrame(work, this->Frame);
  return work;
}

gyre::LineNames vtkGyreLineFilter::ChooseNames(const gyre::MeshWork& work, bool withVorticity) const {
  gyre::LineNames names{work.field.name, {}, {}};
  if (!this->InterpolateArrays) {
    return names;
  }
  for (const gyre::CarriedArray& array : gyre::AgreeOnArrays(work.blocks, work.mesh->Dimension())) {
    if (!names.Has(array.name, withVorticity)) {
      names.carried.push_back(array);
      names.scalars = array.isActiveScalars && names.scalars.empty() ? array.name : names.scalars;
    }
  }
  return names;
}

std::unique_ptr<gyre::LoadedFlow> vtkGyreLineFilter::LoadFlow(const gyre::MeshWork& work,
                                                              const gyre::LineNames& names,
                                                              gyre::FlowOptions options) {
  std::vector<gyre::CarriedField> carried;
  carried.reserve(names.carried.size());
  for (const gyre::CarriedArray& array : names.carried) {
    carried.push_back(gyre::MarshalCarried(array, work.blocks));
  }
  options.useBoundaryValues = this->UseBoundaryValues;
  options.isRelative = this->Frame == RELATIVE_FRAME;
  return gyre::LoadFlow(*work.mesh, gyre::MarshalField(work.field, work.blocks), carried, options);
}

void vtkGyreLineFilter::ExplainMissingLines(vtkIdType seeds, vtkIdType outsideHere, bool hasLinesHere) {
  const vtkIdType outside = Ranks().Sum(outsideHere);
  const bool hasLines = Ranks().Any(hasLinesHere);
  if (seeds == 0) {
    this->Warn("There are no lines: the seed source has no points.");
  } else if (outside > 0) {
    this->Warn(Text(outside, " of ", seeds, outside == 1 ? " seeds lies" : " seeds lie", " outside the mesh.",
                    outside == seeds ? " There are no lines; move the seeds into it." : ""));
  }
  if (!hasLines && outside < seeds) {
    this->Warn(
        "There are no lines: at every seed the velocity is zero, is not a number, or leaves the mesh at "
        "once. Move the seeds, or check Vectors and the limits on speed and length.");
  }
}

void vtkGyreLineFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "IntegratorType: " << this->IntegratorType << "\n";
  os << indent << "IntegrationStepUnit: " << this->IntegrationStepUnit << "\n";
  os << indent << "InitialIntegrationStep: " << this->InitialIntegrationStep << "\n";
  os << indent << "MaximumNumberOfSteps: " << this->MaximumNumberOfSteps << "\n";
  os << indent << "GapTolerance: " << this->GapTolerance << "\n";
}
