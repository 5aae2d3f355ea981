#include "vtkGyreLineFilter.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Lines/SeedPlan.h"
#include "Output/LineOutput.h"
#include "Runtime/Policy/LinePolicy.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPointData.h>

namespace {

constexpr int kSeedPort = 1;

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
  if (!this->SeedRefusal.empty()) {
    throw gyre::Error(this->SeedRefusal);
  }
  gyre::TraceOptions options = gyre::OptionsFrom(this->Properties);
  options.crossesSeams = this->MergesPoints();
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
