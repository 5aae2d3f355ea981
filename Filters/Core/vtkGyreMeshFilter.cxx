#include "vtkGyreMeshFilter.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Input/Boundary/CrossedSurfaces.h"
#include "Input/Boundary/Patches.h"
#include "Input/Boundary/Zones.h"
#include "Input/Mesh/ArrayIdentity.h"
#include "Input/Mesh/MeshMarshaller.h"
#include "Input/Mesh/VtkStorage.h"
#include "Output/ResultArrays.h"
#include "Runtime/MeshCache.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkHyperTreeGrid.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using gyre::Block;
using gyre::Ranks;
using gyre::Text;

namespace {

constexpr int kComputedFieldSlot = 2;

/// The data as its producer holds it. ParaView hands each filter a fresh shallow copy on every update, whose
/// time stamps say nothing about the mesh.
vtkDataObject* OriginalInputOf(vtkAlgorithm* filter, int port) {
  vtkAlgorithm* producer = filter->GetInputAlgorithm(port, 0);
  return producer->IsA("vtkPVPostFilter") != 0 ? producer->GetInputDataObject(0, 0)
                                               : filter->GetInputDataObject(port, 0);
}

bool HasOwnType(vtkAlgorithm* filter, int port) {
  return std::string(filter->GetOutputPortInformation(port)->Get(vtkDataObject::DATA_TYPE_NAME())) !=
         "vtkDataObject";
}

gyre::MeshWork WorkOn(vtkDataObject* input) {
  gyre::MeshWork work{gyre::ListBlocks(input), {}, nullptr, nullptr};
  gyre::MarkZones(work.blocks);
  return work;
}

gyre::MeshWork RequireAreas(gyre::MeshWork work) {
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    throw gyre::Error("The input has only lines, which hold no volume or area. Give it 2D or 3D cells.");
  }
  return work;
}

} // namespace

vtkGyreMeshFilter::vtkGyreMeshFilter() = default;
vtkGyreMeshFilter::~vtkGyreMeshFilter() = default;

int vtkGyreMeshFilter::FillInputPortInformation(int /*port*/, vtkInformation* information) {
  information->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  information->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  information->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkHyperTreeGrid");
  return 1;
}

int vtkGyreMeshFilter::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                         vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (HasOwnType(this, 0)) {
    return 1;
  }
  const vtkSmartPointer<vtkDataObject> like = input != nullptr ? gyre::NewOutputFor(input) : nullptr;
  if (like && (output == nullptr || output->GetDataObjectType() != like->GetDataObjectType())) {
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), like);
  }
  return input != nullptr ? 1 : 0;
}

int vtkGyreMeshFilter::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                          vtkInformationVector* outputs) {
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    if (HasOwnType(this, port)) {
      outputs->GetInformationObject(port)->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
    }
  }
  return 1;
}

int vtkGyreMeshFilter::RequestUpdateExtent(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                           vtkInformationVector* /*outputs*/) {
  RequestWholeExtent(inputs[0]->GetInformationObject(0));
  return 1;
}

void vtkGyreMeshFilter::RequestWholeExtent(vtkInformation* input) {
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  if (input->Has(Pipeline::WHOLE_EXTENT()) != 0) {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
}

double vtkGyreMeshFilter::EstimateCoreSeconds(vtkInformationVector** inputs) {
  constexpr double kSecondsPerImplicitItem = 3e-8;
  constexpr double kSecondsPerStoredItem = 1.2e-7;
  constexpr double kSecondsPerFaceEntry = 3e-8;
  // The leaves of a tree become cells with eight points each.
  double seconds = 0;
  for (auto* trees : vtkCompositeDataSet::GetDataSets<vtkHyperTreeGrid>(vtkDataObject::GetData(inputs[0]))) {
    seconds += 9 * kSecondsPerStoredItem * static_cast<double>(trees->GetNumberOfLeaves());
  }
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(vtkDataObject::GetData(inputs[0]))) {
    seconds +=
        static_cast<double>(block->GetNumberOfPoints() + block->GetNumberOfCells()) *
        (vtkPointSet::SafeDownCast(block) != nullptr ? kSecondsPerStoredItem : kSecondsPerImplicitItem);
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(block)) {
      for (vtkDataArray* faces : gyre::StoredFacesOf(grid)) {
        seconds +=
            faces != nullptr ? kSecondsPerFaceEntry * static_cast<double>(faces->GetNumberOfValues()) : 0;
      }
    }
  }
  return seconds;
}

gyre::MeshWork vtkGyreMeshFilter::PrepareMesh(vtkDataObject* input, const char* arrayProperty,
                                              gyre::FieldKind kind) {
  gyre::MeshWork work = WorkOn(input);
  bool isFromCase = false;
  if (Ranks().Any(!work.blocks.empty())) {
    work.field = gyre::SelectField(work.blocks, this->GetInputArrayInformation(0), arrayProperty, kind);
    const std::vector<std::string> dropped = gyre::DropBlocksWithout(work.field, work.blocks);
    if (!dropped.empty()) {
      this->Warn(Text("The array '", work.field.name, "' is missing from ", dropped[0],
                      dropped.size() > 1 ? Text(" and ", dropped.size() - 1, " more") : "",
                      ". Blocks without it are left out of the mesh, and get no results."));
    }
    isFromCase = this->AddBoundaries(work, input, {});
    work.usesAllNodes = work.field.location == gyre::Location::Points;
  }
  work = this->AddMesh(std::move(work), this->FieldPort(), true);
  // Only cell values can be compared with the case's files.
  if (work.mesh != nullptr && (!isFromCase || work.field.location == gyre::Location::Points)) {
    const bool keepsPieces = work.mesh->HasSplitPolyhedra() && work.field.location == gyre::Location::Cells &&
                             gyre::DoPiecesDiffer(*work.mesh, gyre::MarshalField(work.field, work.blocks));
    if ((this->NeedsContinuousField() && gyre::UncoupleWhereFieldDiffers(work, isFromCase)) || keepsPieces) {
      return this->AddMesh(std::move(work), kComputedFieldSlot, !keepsPieces);
    }
  }
  this->DropMesh(kComputedFieldSlot);
  return work;
}

gyre::MeshWork vtkGyreMeshFilter::PrepareCells(vtkDataObject* input) {
  gyre::MeshWork work = WorkOn(input);
  gyre::BoundaryRequest request;
  request.usesKinds = false;
  this->AddBoundaries(work, input, request);
  return RequireAreas(this->AddMesh(std::move(work), 0, false));
}

gyre::MeshWork vtkGyreMeshFilter::PrepareBoundedCells(vtkDataObject* input, bool isForDisplay) {
  gyre::MeshWork work = WorkOn(input);
  gyre::BoundaryRequest request;
  request.wantsAllPatches = isForDisplay;
  work.usesAllNodes = false;
  this->AddBoundaries(work, input, request);
  return RequireAreas(this->AddMesh(std::move(work), 0, isForDisplay));
}

bool vtkGyreMeshFilter::AddBoundaries(gyre::MeshWork& work, vtkDataObject* input,
                                      gyre::BoundaryRequest request) {
  if (vtkInformation* stamp = input->GetInformation(); stamp->Has(vtkDataObject::DATA_TIME_STEP()) != 0) {
    request.time = stamp->Get(vtkDataObject::DATA_TIME_STEP());
  }
  if (request.usesKinds || this->FieldPort() == 0) {
    request.interfaceBlocks = this->Properties.interfaceBlocks;
  }
  gyre::BoundaryFindings findings;
  work.boundaries = gyre::DescribeBoundaries(work.blocks, work.field, request, findings);
  for (const std::string& warning : findings.warnings) {
    this->Warn(warning);
  }
  if (request.usesKinds) {
    this->HeldFiles = std::move(findings.files);
  }
  return findings.isFieldFromCase;
}

void vtkGyreMeshFilter::DropMesh(int slot) {
  this->HeldMeshes[slot].reset();
}

void vtkGyreMeshFilter::CheckFrame(const gyre::MeshWork& work, bool isRelative) {
  if (isRelative && work.mesh != nullptr && work.boundaries.frames.empty()) {
    this->Warn(
        "Frame is Relative, but nothing rotates, so the velocity is taken as it is. Set RotationRate in "
        "Gyre Boundaries.");
  }
}

void vtkGyreMeshFilter::AddResult(const gyre::MeshWork& work, const std::vector<vtkDataSet*>& targets,
                                  const gyre::HostArray& result, const std::string& name,
                                  std::optional<gyre::Location> location) {
  const gyre::Location where = location.value_or(work.field.location);
  for (std::size_t b = 0; b < work.blocks.size(); ++b) {
    const Block& block = work.blocks[b];
    gyre::AttributesOf(targets[b], where)
        ->AddArray(gyre::ToVtkArray(result, name, block.First(where), block.Count(where)));
  }
}

void vtkGyreMeshFilter::SetMainResult(const std::vector<vtkDataSet*>& targets, gyre::Location location,
                                      const std::string& name) const {
  if (!this->Properties.activateResult) {
    return;
  }
  for (vtkDataSet* target : targets) {
    // A view prefers point scalars to cell scalars.
    gyre::AttributesOf(target, gyre::Location::Points)->SetActiveAttribute(-1, vtkDataSetAttributes::SCALARS);
    gyre::AttributesOf(target, location)->SetActiveScalars(name.c_str());
  }
}

gyre::MeshWork vtkGyreMeshFilter::AddMesh(gyre::MeshWork work, int slot, bool regroupsPolyhedra) {
  std::shared_ptr<gyre::CachedMesh>& held = this->HeldMeshes[slot];
  gyre::Run::Current().BeginStage(0.5);
  this->LastMeshReused = false;
  std::vector<Block>& blocks = work.blocks;
  if (!Ranks().Any(!blocks.empty())) {
    held.reset();
    return work;
  }
  gyre::NumberBlocks(blocks);
  gyre::MeshDescription wanted = gyre::MarshalMesh(
      blocks,
      {this->Properties.mergePoints, this->Properties.mergeTolerance, regroupsPolyhedra, work.usesAllNodes},
      work.boundaries);
  wanted.input.boundaries.findCrossed = [&](const gyre::InnerSurfaces& surfaces) {
    return gyre::FindCrossedPatches(blocks, surfaces);
  };
  if (work.boundaries.volume != nullptr) {
    wanted.identity.AddNumber(gyre::MeshIdentity::kLabels, static_cast<double>(work.holder->build));
  }
  const int port = slot == 0 ? 0 : this->FieldPort();
  gyre::StampOwners(wanted.identity, OriginalInputOf(this, port));
  this->LastMeshReused = gyre::AcquireMesh(wanted, this->GetController(), held);
  if (!gyre::CheckMesh(*held->mesh)) {
    return work;
  }
  work.mesh = held->mesh.get();
  work.holder = held;
  gyre::Run::Current().BeginStage(1);
  return work;
}
