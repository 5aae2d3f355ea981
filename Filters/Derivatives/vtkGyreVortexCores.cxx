#include "vtkGyreVortexCores.h"

#include "Analysis/VortexCores/VortexCores.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Output/CarriedArrays.h"
#include "Output/ResultArrays.h"

#include <vtkCellData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

using gyre::CoreVector;
using gyre::Shortfall;
using gyre::Text;
using gyre::ToVtkArray;

vtkStandardNewMacro(vtkGyreVortexCores);

static_assert(static_cast<CoreVector>(vtkGyreVortexCores::FirstVector::SwirlEigenvector) ==
              CoreVector::SwirlEigenvector);

namespace {

std::string Explain(Shortfall shortfall, const gyre::CoreThresholds& limits) {
  const char* frame = "If the vortices travel with a stream, set ReferenceVelocity to its velocity.";
  switch (shortfall) {
  case Shortfall::Numbers:
    return "the velocity's gradient is nowhere a number. Check VectorField for NaN, and the cells for "
           "volume.";
  case Shortfall::Swirl:
    return "the flow has no swirl. Its gradient has real eigenvalues everywhere, as in pure shear or strain.";
  case Shortfall::Roots:
    if (limits.minimumStrength == 0) {
      return Text("the criterion holds nowhere that the flow swirls. ", frame);
    }
    return Text("the criterion holds nowhere that the swirl reaches MinimumStrength (",
                limits.minimumStrength, "). Lower it. ", frame);
  case Shortfall::Angle:
    return Text("all candidates stray from the axis of swirl by more than MaximumAngle (",
                limits.maximumAngle, "). Raise it. ", frame);
  case Shortfall::Length:
    return Text("all lines are shorter than MinimumLength (", limits.minimumLength, " cells). Lower it. ",
                frame);
  default:
    return Text("all lines have fewer points than MinimumPoints (", limits.minimumPoints, "). Lower it.");
  }
}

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

gyre::VortexCoreOptions vtkGyreVortexCores::ChooseOptions() const {
  const auto& given = this->Properties;
  const auto& [x, y, z] = given.referenceVelocity;
  gyre::VortexCoreOptions options;
  options.referenceVelocity = {x, y, z};
  options.isRelative = given.frame == Frame::Relative;
  options.preFilter = given.preFilter;
  options.useBoundaryValues = given.useBoundaryValues;
  options.thresholds = {given.minimumStrength, given.maximumAngle, given.minimumLength, given.minimumPoints};
  if (given.useHigherOrderMethod) {
    options.vectors[1] = CoreVector::Jerk;
  } else if (given.criterion == Criterion::Custom) {
    if (this->GetFirstVector() == this->GetSecondVector()) {
      throw gyre::Error("FirstVector and SecondVector are the same, and so parallel everywhere. Change one.");
    }
    options.vectors = {static_cast<CoreVector>(given.firstVector),
                       static_cast<CoreVector>(given.secondVector)};
  } else if (given.criterion != Criterion::SujudiHaimes) {
    options.vectors[1] =
        given.criterion == Criterion::Levy ? CoreVector::Vorticity : CoreVector::SwirlEigenvector;
  }
  return options;
}

void vtkGyreVortexCores::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  gyre::VortexCoreOptions options = this->ChooseOptions();
  const gyre::MeshWork work =
      this->PrepareMesh(vtkDataObject::GetData(inputs[0]), "VectorField", gyre::FieldKind::Vector);
  if (work.mesh == nullptr) {
    return;
  }
  if (work.mesh->Dimension() < 2) {
    this->Warn("No vortex core was found: the input's cells are lines. Give it a 2D or 3D mesh.");
    return;
  }
  this->CheckFrame(work, options.isRelative);
  options.resultType = this->ResultType(work.field.isSingle);
  const gyre::VortexCoreResult result =
      gyre::FindVortexCores(*work.mesh, gyre::MarshalField(work.field, work.blocks), options);
  if (result.shortfall != Shortfall::None) {
    this->Warn("No vortex core was found: " + Explain(result.shortfall, options.thresholds));
  }
  vtkPolyData* output = vtkPolyData::GetData(outputs);
  Fill(result, work.field.name, output);
  gyre::CarryArrays(work.blocks, work.mesh->Dimension(), result.places, output->GetPointData());
}
