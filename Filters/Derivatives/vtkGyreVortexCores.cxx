#include "vtkGyreVortexCores.h"

#include "Core/MeshWork.h"
#include "Output/CarriedArrays.h"
#include "Output/ResultArrays.h"
#include "Runtime/Policy/VortexCoresPolicy.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using gyre::ToVtkArray;

vtkStandardNewMacro(vtkGyreVortexCores);

namespace {

void Fill(const gyre::VortexCoreResult& result, const std::string& velocityName, vtkPolyData* output) {
  gyre::SetGeometry(result.positions, result.offsets, result.connectivity, result.areCentres ? 0 : 1, output);
  vtkPointData* pointData = output->GetPointData();
  pointData->SetVectors(ToVtkArray(result.velocity, velocityName));
  pointData->SetScalars(ToVtkArray(result.swirlingStrength, "Swirling Strength"));
  pointData->AddArray(ToVtkArray(result.vorticity, "Vorticity"));
  pointData->AddArray(ToVtkArray(result.qCriterion, "Q Criterion"));
  pointData->AddArray(ToVtkArray(result.lambda2, "Lambda2"));
  output->GetCellData()->AddArray(ToVtkArray(result.ids, "CoreId"));
  output->GetCellData()->AddArray(ToVtkArray(result.lengths, "CoreLength"));
}

} // namespace

int vtkGyreVortexCores::FillOutputPortInformation(int /*port*/, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkGyreVortexCores::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  gyre::VortexCoreOptions options = gyre::OptionsFrom(this->Properties);
  const gyre::MeshWork work =
      this->PrepareMesh(vtkDataObject::GetData(inputs[0]), "VectorField", gyre::FieldKind::Vector);
  if (work.mesh == nullptr || !gyre::CanHaveCores(*work.mesh)) {
    return;
  }
  this->CheckFrame(work, options.isRelative);
  options.resultType = this->ResultType(work.field.isSingle);
  const gyre::VortexCoreResult result =
      gyre::FindVortexCores(*work.mesh, gyre::MarshalField(work.field, work.blocks), options);
  gyre::WarnOfShortfall(result.shortfall, options.thresholds);
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  Fill(result, work.field.name, output);
  gyre::CarryArrays(work.blocks, work.mesh->Dimension(), result.places, output->GetPointData());
}
