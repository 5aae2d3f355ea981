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

static_assert(static_cast<gyre::Integrator>(vtkGyreLineFilter::IntegratorType::RungeKutta45) ==
              gyre::Integrator::RungeKutta45);
static_assert(static_cast<gyre::StepUnit>(vtkGyreLineFilter::IntegrationStepUnit::CellLength) ==
              gyre::StepUnit::CellLength);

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
             std::clamp(this->Properties.maximumSteps, 0, kUsualSteps);
}

gyre::TraceOptions vtkGyreLineFilter::ChooseOptions() const {
  const auto& given = this->Properties;
  if (!this->SeedRefusal.empty()) {
    throw gyre::Error(this->SeedRefusal);
  }
  if (given.integratorType == IntegratorType::RungeKutta45 && given.maximumStepLength > 0) {
    gyre::RequireInRange("MinimumStepLength", given.minimumStepLength, 0, given.maximumStepLength);
  }
  gyre::TraceOptions options;
  options.steps = {static_cast<gyre::Integrator>(given.integratorType),
                   static_cast<gyre::StepUnit>(given.integrationStepUnit),
                   given.initialStepLength,
                   given.minimumStepLength,
                   given.maximumStepLength,
                   given.maximumError,
                   given.maximumSteps};
  ResolveZeros(options.steps);
  options.crossesSeams = this->MergesPoints();
  options.gapTolerance = given.gapTolerance;
  options.wraps = given.periodicLines == PeriodicLines::Wrap;
  return options;
}

gyre::MeshWork vtkGyreLineFilter::PrepareFlowMesh(vtkDataObject* input) {
  gyre::MeshWork work = this->PrepareMesh(input, "Vectors", gyre::FieldKind::Vector);
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    this->Warn("There are no lines: the input's cells are lines themselves. Give it a 2D or 3D mesh.");
    work.mesh = nullptr;
  }
  this->CheckFrame(work, this->Properties.frame == Frame::Relative);
  return work;
}

gyre::LineNames vtkGyreLineFilter::ChooseNames(const gyre::MeshWork& work, bool withVorticity) const {
  gyre::LineNames names{work.field.name, {}, {}};
  if (!this->Properties.interpolateArrays) {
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
  options.useBoundaryValues = this->Properties.useBoundaryValues;
  options.isRelative = this->Properties.frame == Frame::Relative;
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
