#include "vtkGyrePressureFromVelocity.h"

#include "Analysis/Pressure/Pressure.h"
#include "Core/MeshWork.h"
#include "Core/PipelineTime.h"
#include "Input/VelocityReader.h"
#include "Runtime/Policy/PoissonPolicy.h"
#include "Runtime/Time/TimeStencil.h"

#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkStandardNewMacro(vtkGyrePressureFromVelocity);

namespace {

/// Reads the time steps around the input's, and brings it back. Nothing for a steady input.
std::optional<gyre::LoadedStencil> LoadStencil(vtkAlgorithm* filter, gyre::VelocityReader& reader) {
  vtkInformation* request = filter->GetInputInformation(0, 0);
  const gyre::TimeSteps steps = gyre::TimeStepsOf(request);
  if (!steps.IsUnsteady()) {
    return std::nullopt;
  }
  const double asked = gyre::RequestedTimeOf(request).value_or(steps.First());
  // A reader may answer with a step near the time asked for. Ranks without data may not say which.
  vtkInformation* stamp = filter->GetInputDataObject(0, 0)->GetInformation();
  const double given =
      stamp->Has(vtkDataObject::DATA_TIME_STEP()) != 0 ? stamp->Get(vtkDataObject::DATA_TIME_STEP()) : asked;
  const double now = std::clamp(gyre::Ranks().AllGather(given)[0], steps.First(), steps.Last());
  std::optional<gyre::LoadedStencil> loaded;
  try {
    loaded.emplace(steps, now, reader.ReadCurrent(), std::ref(reader));
  } catch (...) {
    request->Set(vtkStreamingDemandDrivenPipeline::UPDATE_TIME_STEP(), asked);
    throw;
  }
  gyre::UpdateInputAt(filter, 0, asked);
  return loaded;
}

} // namespace

void vtkGyrePressureFromVelocity::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  // This comes first, because it changes the input and then puts it back.
  gyre::VelocityReader reader(this, 0, this->OptionalName(1, "ValidMask"));
  const std::optional<gyre::LoadedStencil> loaded =
      this->Properties.includeTimeDerivative ? LoadStencil(this, reader) : std::nullopt;
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const gyre::MeshWork work = this->PrepareSolve(input, "Vectors", gyre::FieldKind::Vector);
  const std::vector<vtkDataSet*> targets =
      gyre::PassInput(input, vtkDataObject::GetData(outputs), work.blocks);
  if (work.mesh == nullptr) {
    return;
  }
  std::optional<gyre::TimeStencil> stencil = loaded ? loaded->Stencil() : std::nullopt;
  if (stencil) {
    stencil->pointRows = reader.RowsOf(work.blocks, gyre::Location::Points);
    stencil->cellRows = reader.RowsOf(work.blocks, gyre::Location::Cells);
  }
  const auto [pressure, report] =
      gyre::RecoverPressure(*work.mesh,
                            {this->ReadMasked(work), stencil ? &*stencil : nullptr, this->Properties.density,
                             this->Properties.viscosity},
                            this->OptionsFor(work));
  this->LastHierarchyReused = report.reusedHierarchy;
  gyre::WarnOfTrouble(report, this->OptionsFor(work), "Pressure");
  AddResult(work, targets, pressure, "Pressure");
  this->SetMainResult(targets, work.field.location, "Pressure");
}
