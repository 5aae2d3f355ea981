#include "Runtime/Filters/Core/MeshFilter.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Error.h"
#include "Runtime/Input/Boundary/CrossedSurfaces.h"
#include "Runtime/Input/Boundary/Patches.h"
#include "Runtime/Input/Boundary/Zones.h"
#include "Runtime/Input/Mesh/MeshMarshaller.h"
#include "Runtime/Input/Mesh/PolyhedronFaces.h"
#include "Runtime/MeshCache.h"

namespace gyre {
namespace {

constexpr int kComputedFieldSlot = 2;

MeshWork WorkOn(Pipeline& pipeline, int port) {
  MeshWork work{ListBlocks(pipeline.Input(port)), {}, nullptr, nullptr};
  work.stamp = pipeline.Input(port).stamp;
  work.group = pipeline.Host().group;
  MarkZones(work.blocks);
  return work;
}

MeshWork RequireAreas(MeshWork work) {
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    throw Error("The input has only lines, which hold no volume or area. Give it 2D or 3D cells.");
  }
  return work;
}

} // namespace

void MeshFilter::PlanInputs(const Pipeline& /*pipeline*/, GyreInputPlan* plans) {
  plans[MeshPort()].wants_whole_extent = 1;
}

double MeshFilter::EstimateCoreSeconds(Pipeline& pipeline) {
  constexpr double kSecondsPerImplicitItem = 3e-8;
  constexpr double kSecondsPerStoredItem = 1.2e-7;
  constexpr double kSecondsPerFaceEntry = 3e-8;
  double seconds = 0;
  for (const auto& block : pipeline.Input(MeshPort()).nodes) {
    seconds += static_cast<double>(block->Count(Location::Points) + block->Count(Location::Cells)) *
               (block->HasPoints() ? kSecondsPerStoredItem : kSecondsPerImplicitItem);
    for (const Array& array : block->arrays) {
      seconds += HoldsFaces(array) ? kSecondsPerFaceEntry * static_cast<double>(array.rows) : 0;
    }
  }
  return seconds;
}

MeshWork MeshFilter::PrepareMesh(Pipeline& pipeline, const ArrayChoice& array, bool warnsIfPartial) {
  MeshWork work = WorkOn(pipeline, FieldPort());
  if (Ranks().Any(!work.blocks.empty())) {
    work.field = SelectField(work.blocks, array);
    const std::vector<std::string> dropped = DropBlocksWithout(work.field, work.blocks);
    if (warnsIfPartial && !dropped.empty()) {
      Warn(Text("The array '", work.field.name, "' is missing from ", dropped[0],
                dropped.size() > 1 ? Text(" and ", dropped.size() - 1, " more") : "",
                ". Blocks without it are left out of the mesh, and get no results."));
    }
    ApplyMask(Mask(), work.field.name, work.blocks);
    AddBoundaries(work, pipeline, FieldPort(), {});
    work.usesAllNodes = work.field.location == Location::Points;
  }
  work = AddMesh(std::move(work), FieldPort(), true);
  // Only cell values can be compared with the case's files.
  if (work.mesh != nullptr && (!work.isFieldFromCase || work.field.location == Location::Points)) {
    const bool keepsPieces = work.mesh->HasSplitPolyhedra() && work.field.location == Location::Cells &&
                             DoPiecesDiffer(*work.mesh, MarshalField(work.field, work.blocks));
    if ((NeedsContinuousField() && UncoupleWhereFieldDiffers(work)) || keepsPieces) {
      return AddMesh(std::move(work), kComputedFieldSlot, !keepsPieces);
    }
  }
  DropMesh(kComputedFieldSlot);
  return work;
}

MeshWork MeshFilter::PrepareCells(Pipeline& pipeline) {
  MeshWork work = WorkOn(pipeline, 0);
  BoundaryRequest request;
  request.usesKinds = false;
  AddBoundaries(work, pipeline, 0, request);
  return RequireAreas(AddMesh(std::move(work), 0, false));
}

MeshWork MeshFilter::PrepareBoundedCells(Pipeline& pipeline, BoundaryRequest request) {
  MeshWork work = WorkOn(pipeline, 0);
  work.usesAllNodes = false;
  // Regrouping split polyhedra takes all the patches around them.
  const bool regroupsPolyhedra = request.wantsAllPatches;
  AddBoundaries(work, pipeline, 0, std::move(request));
  return RequireAreas(AddMesh(std::move(work), 0, regroupsPolyhedra));
}

MeshWork MeshFilter::PrepareForAllArrays(Pipeline& pipeline, bool smoothsCells) {
  MeshWork work = WorkOn(pipeline, FieldPort());
  const auto hasPointArrays = [](const Block& block) { return !block.data->Named(Location::Points).empty(); };
  work.usesAllNodes =
      !smoothsCells || Ranks().Any(std::any_of(work.blocks.begin(), work.blocks.end(), hasPointArrays));
  if (Ranks().Any(!work.blocks.empty())) {
    ApplyMask(Mask(), {}, work.blocks);
    AddBoundaries(work, pipeline, FieldPort(), {});
  }
  return AddMesh(std::move(work), FieldPort(), smoothsCells);
}

void MeshFilter::AddBoundaries(MeshWork& work, Pipeline& pipeline, int port, BoundaryRequest request) {
  request.time = pipeline.Input(port).time;
  request.readCase = [&pipeline](const GyreCaseRequest& wanted) { return pipeline.ReadCase(wanted); };
  if (request.usesKinds || FieldPort() == MeshPort()) {
    request.interfaceBlocks = properties_.interfaceBlocks;
  }
  BoundaryFindings findings;
  work.boundaries = DescribeBoundaries(work.blocks, work.field, request, findings);
  for (const std::string& warning : findings.warnings) {
    Warn(warning);
  }
  if (request.usesKinds) {
    heldFiles_ = std::move(findings.files);
  }
  work.isFieldFromCase = findings.isFieldFromCase;
}

MeshWork MeshFilter::AddMesh(MeshWork work, int slot, bool regroupsPolyhedra) {
  std::shared_ptr<CachedMesh>& held = heldMeshes_.at(slot);
  Run::Current().BeginStage(0.5);
  properties_.lastMeshReused = false;
  std::vector<Block>& blocks = work.blocks;
  if (!Ranks().Any(!blocks.empty())) {
    held.reset();
    return work;
  }

  NumberBlocks(blocks);
  MeshDescription wanted = MarshalMesh(
      blocks, {properties_.mergePoints, properties_.mergeTolerance, regroupsPolyhedra, work.usesAllNodes},
      work.boundaries);
  wanted.input.boundaries.findCrossed = [&](const InnerSurfaces& surfaces) {
    return FindCrossedPatches(blocks, surfaces);
  };
  if (work.boundaries.volume != nullptr) {
    wanted.identity.AddNumber(MeshIdentity::kLabels, static_cast<double>(work.holder->build));
  }
  wanted.identity.AddStamp(work.stamp);
  properties_.lastMeshReused = AcquireMesh(wanted, work.group, held);
  if (!CheckMesh(*held->mesh)) {
    return work;
  }
  work.mesh = held->mesh.get();
  work.holder = held;
  Run::Current().BeginStage(1);
  return work;
}

void MeshFilter::CheckFrame(const MeshWork& work, bool isRelative) {
  if (isRelative && work.mesh != nullptr && work.boundaries.frames.empty()) {
    Warn("Frame is Relative, but nothing rotates, so the velocity is taken as it is. Set RotationRate in "
         "Gyre Boundaries.");
  }
}

void MeshFilter::AddResult(const MeshWork& work, const HostArray& result, const std::string& name,
                           Output& output, std::optional<Location> location) {
  const Location where = location.value_or(work.field.location);
  for (const Block& block : work.blocks) {
    if (block.node != kNone) {
      output.blocks[block.node].Put(
          Array::Of(result, name, PlaceOf(where), block.First(where), block.Count(where)));
    }
  }
}

void MeshFilter::SetMainResult(const MeshWork& work, Location location, const std::string& name,
                               Output& output) const {
  for (const Block& block : work.blocks) {
    if (properties_.activateResult && block.node != kNone) {
      // A view prefers point scalars to cell scalars, so the input's lose their role.
      Dataset& target = output.blocks[block.node];
      target.arrays.insert(target.arrays.begin(), Array{{}, GYRE_POINT_DATA, GYRE_VOID, 0, 1, GYRE_SCALARS});
      target.Activate(location, name, GYRE_SCALARS);
    }
  }
}

} // namespace gyre
