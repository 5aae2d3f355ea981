#include "Input/Boundary/WallFlow.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Output/ResultArrays.h"

#include <vtkAppendFilter.h>
#include <vtkCellData.h>
#include <vtkGenericCell.h>
#include <vtkPointData.h>
#include <vtkStaticCellLocator.h>
#include <vtkUnstructuredGrid.h>

namespace gyre {
namespace {

/// Where nothing is known to be a wall, any patch of unknown kind may be one.
std::vector<Block> SelectWalls(const MeshWork& work) {
  const std::vector<Index>& crossed = work.mesh->Report().crossedPatches;
  std::vector<Block> walls;
  for (const BoundaryKind kind : {BoundaryKind::Wall, BoundaryKind::Unknown}) {
    std::copy_if(work.blocks.begin(), work.blocks.end(), std::back_inserter(walls), [&](const Block& block) {
      const Patch& patch = work.boundaries.patches[block.patch];
      return patch.kind == kind && !patch.isSecondary && block.Dimension() == 2 &&
             std::count(crossed.begin(), crossed.end(), block.patch) == 0;
    });
    if (Ranks().Any(!walls.empty())) {
      break;
    }
  }
  return walls;
}

struct ClosestPoint {
  Seed place;
  double squaredDistance = std::numeric_limits<double>::infinity();
};

std::vector<ClosestPoint> FindClosestPoints(const std::vector<Block>& walls, const std::vector<Seed>& seeds) {
  std::vector<ClosestPoint> closest(seeds.size());
  if (walls.empty()) {
    return closest;
  }
  vtkNew<vtkAppendFilter> append;
  for (const Block& wall : walls) {
    append->AddInputData(wall.geometry);
  }
  append->Update();
  vtkNew<vtkStaticCellLocator> locator;
  locator->SetDataSet(append->GetOutput());
  locator->BuildLocator();
  RunChunks(seeds.size(), 256, [&](std::size_t first, std::size_t last) {
    vtkNew<vtkGenericCell> cell;
    for (std::size_t i = first; i < last; ++i) {
      vtkIdType id = kNone;
      int piece = 0;
      ClosestPoint found;
      if (std::isfinite(seeds[i][0] + seeds[i][1] + seeds[i][2])) {
        locator->FindClosestPoint(seeds[i].data(), found.place.data(), cell, id, piece,
                                  found.squaredDistance);
      }
      closest[i] = id >= 0 ? found : ClosestPoint();
    }
  });
  return closest;
}

} // namespace

std::optional<MeshWork> ExtractWallFlow(const MeshWork& work, bool isRelative) {
  MeshWork walls{
      SelectWalls(work), {work.field.name, Location::Cells, 3, work.field.isSingle}, nullptr, nullptr};
  if (!Ranks().Any(!walls.blocks.empty())) {
    return std::nullopt;
  }
  if (work.mesh->Report().isPeriodic || work.mesh->Report().isWedge) {
    walls.boundaries.volume = work.mesh;
    walls.holder = work.holder;
  }
  const HostArray vectors = VectorsAlongWalls(*work.mesh, MarshalField(work.field, work.blocks), isRelative);
  for (Block& block : walls.blocks) {
    const auto copy = vtk::TakeSmartPointer(block.geometry->NewInstance());
    copy->ShallowCopy(block.geometry);
    copy->GetCellData()->AddArray(
        ToVtkArray(vectors, work.field.name, block.firstCell, block.Count(Location::Cells)));
    block.data = block.geometry = copy;
    block.patch = 0;
    block.frame = kNone;
  }
  return walls;
}

void MoveOntoWalls(const std::vector<Block>& walls, std::vector<Seed>& seeds) {
  std::vector<double> nearest(seeds.size(), std::numeric_limits<double>::infinity());
  for (const std::vector<ClosestPoint>& closest : Ranks().AllGatherLists(FindClosestPoints(walls, seeds))) {
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      if (closest[i].squaredDistance < nearest[i]) {
        nearest[i] = closest[i].squaredDistance;
        seeds[i] = closest[i].place;
      }
    }
  }
}

} // namespace gyre
