#include "vtkGyreStreamTracer.h"

#include "Core/MeshWork.h"
#include "Input/Boundary/WallFlow.h"
#include "Lines/Seeds.h"
#include "Output/LineOutput.h"
#include "Runtime/Policy/LinePolicy.h"

#include <vtkFieldData.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>

vtkStandardNewMacro(vtkGyreStreamTracer);

namespace {

constexpr int kWallSlot = 1;

/// Whether single precision can hold the lines' points without losing what the mesh tells apart.
bool HasSingleCoordinates(const std::vector<gyre::Block>& blocks) {
  const auto needsDouble = [](const gyre::Block& block) {
    if (auto* stored = vtkPointSet::SafeDownCast(block.data)) {
      return stored->GetPoints()->GetDataType() != VTK_FLOAT;
    }
    constexpr double kMaxSizesFromOrigin = 16;
    const double* bounds = block.data->GetBounds();
    const auto isFar = [&](double bound) {
      return std::fabs(bound) > kMaxSizesFromOrigin * block.data->GetLength();
    };
    return std::any_of(bounds, bounds + 6, isFar);
  };
  return !gyre::Ranks().Any(std::any_of(blocks.begin(), blocks.end(), needsDouble));
}

} // namespace

void vtkGyreStreamTracer::Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) {
  const auto& given = this->Properties;
  gyre::TraceOptions options = this->ChooseOptions();
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject::GetData(outputs)->GetFieldData()->PassData(input->GetFieldData());
  gyre::MeshWork work = this->PrepareFlowMesh(input);
  if (work.mesh == nullptr) {
    return;
  }
  std::vector<gyre::Seed> seeds = gyre::GatherSeeds(vtkDataObject::GetData(inputs[1]));
  if (given.surfaceStreamlines && work.mesh->Dimension() == 3) {
    if (auto walls = gyre::ExtractWallFlow(work, static_cast<Frame>(this->GetFrame()) == Frame::Relative)) {
      // The walls' mesh takes a wedge's sides for a periodic pair, and lines run through the whole body.
      options.wraps = options.wraps && !work.mesh->Report().isWedge;
      work = this->AddMesh(std::move(*walls), kWallSlot, false);
      gyre::MoveOntoWalls(work.blocks, seeds);
    }
  } else {
    this->DropMesh(kWallSlot);
  }
  options.resultType = this->ResultType(work.field.isSingle);
  options.positionType = this->ResultType(HasSingleCoordinates(work.blocks) && work.field.isSingle);

  const gyre::LineNames names = this->ChooseNames(work, given.computeVorticity);
  gyre::FlowOptions loading;
  loading.withVorticity = given.computeVorticity;
  const gyre::SeededLines traced =
      gyre::TraceStreamlines(*this->LoadFlow(work, names, loading), seeds, given, options);
  gyre::FillLines(traced, names, false, vtkPolyData::GetData(outputs));
}
