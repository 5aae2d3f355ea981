#include "Runtime/Input/Boundary/WallFlow.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Runtime/Input/Mesh/BlockSurface.h"
#include "Toolkit/Spatial/ClosestPoints.h"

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

on_cpu::Vec3 ToVec3(const std::array<double, 3>& point) {
  return {point[0], point[1], point[2]};
}

std::vector<on_cpu::Triangle> TrianglesOf(const std::vector<Block>& walls) {
  const PolygonSoup soup = walls.empty() ? PolygonSoup() : TriangulateBlocks(walls);
  std::vector<on_cpu::Triangle> triangles(soup.polygons.size() / 4);
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    for (int k = 0; k < 3; ++k) {
      triangles[t][k] = ToVec3(soup.points[soup.polygons[4 * t + 1 + k]]);
    }
  }
  return triangles;
}

} // namespace

std::optional<MeshWork> ExtractWallFlow(const MeshWork& work, bool isRelative) {
  MeshWork walls{
      SelectWalls(work), {work.field.name, Location::Cells, 3, work.field.isSingle}, nullptr, nullptr};
  if (!Ranks().Any(!walls.blocks.empty())) {
    return std::nullopt;
  }
  walls.stamp = work.stamp;
  walls.group = work.group;
  if (work.mesh->Report().isPeriodic || work.mesh->Report().isWedge) {
    walls.boundaries.volume = work.mesh;
    walls.holder = work.holder;
  }
  const HostArray vectors = VectorsAlongWalls(*work.mesh, MarshalField(work.field, work.blocks), isRelative);
  for (Block& block : walls.blocks) {
    const auto copy = std::make_shared<Dataset>(*block.data);
    copy->Put(
        Array::Of(vectors, work.field.name, GYRE_CELL_DATA, block.firstCell, block.Count(Location::Cells)));
    block.data = copy;
    block.patch = 0;
    block.frame = kNone;
  }
  return walls;
}

void MoveOntoWalls(const std::vector<Block>& walls, std::vector<Seed>& seeds) {
  std::vector<on_cpu::Vec3> points(seeds.size());
  std::transform(seeds.begin(), seeds.end(), points.begin(), ToVec3);
  const auto closest = FindClosestOnAllRanks(TrianglesOf(walls), points);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    if (closest[i].squaredDistance < std::numeric_limits<double>::infinity()) {
      std::copy_n(closest[i].place.items, 3, seeds[i].begin());
    }
  }
}

} // namespace gyre
