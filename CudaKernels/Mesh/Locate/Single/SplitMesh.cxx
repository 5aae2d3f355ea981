#include "Mesh/Locate/Single/SplitMesh.h"

#include "Mesh/Locate/SimplexPoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

Vec3 SomePointOf(const MeshView& mesh) {
  const auto corner = GYRE_LAMBDA(Index) {
    const Cell cell = mesh.CellAt(mesh.cellCount / 2);
    return cell.size > 0 && IsFinite(mesh.Position(cell[0])) ? mesh.Position(cell[0]) : Vec3{};
  };
  return mesh.cellCount > 0 ? DownloadOne(Tabulate<Vec3>("choose an origin", 1, corner)) : Vec3{};
}

Buffer<SplitPoint> SplitPoints(const MeshView& mesh, InSingle space) {
  return Tabulate<SplitPoint>(
      "split points", mesh.pointCount, GYRE_LAMBDA(Index p) { return space.PointAt(mesh.Position(p)); });
}

Buffer<SplitFrame> SplitFrames(Span<const CellFrame> frames, InSingle space) {
  return Tabulate<SplitFrame>(
      "split frames", frames.Count(), GYRE_LAMBDA(Index c) {
        return SplitFrame{space.PointAt(frames[c].centre), static_cast<float>(frames[c].signedLength), 0};
      });
}

} // namespace

const SplitMesh* SplitMesh::Of(DeviceMesh& mesh) {
  const SplitMesh& split = mesh.DerivedOnAllRanks(Build);
  return split.exists_ ? &split : nullptr;
}

SplitMesh SplitMesh::Build(DeviceMesh& mesh) {
  const CellKinds& kinds = mesh.Derived<CellKinds>();
  const bool indexesDirectly = IndexesDirectly(mesh);
  SplitMesh split;
  split.exists_ = !mesh.HighOrder().Exist() && (indexesDirectly || mesh.Dimension() == 3);
  if (!split.exists_) {
    return split;
  }
  split.space_.origin = SomePointOf(mesh.UnlinkedView());
  if (indexesDirectly) {
    split.SplitGrids(mesh);
    return split;
  }
  split.points_ = SplitPoints(mesh.UnlinkedView(), split.space_);
  if (!kinds.onlyTetrahedra) {
    split.frames_ = SplitFrames(mesh.Derived<CellFrames>().frames.Read(), split.space_);
  }
  return split;
}

void SplitMesh::SplitGrids(const DeviceMesh& mesh) {
  const std::vector<double> axes = Download(mesh.UnlinkedView().axes);
  std::vector<SplitTick> ticks(axes.size());
  std::vector<Mat3f> directions;
  for (const GridBlock& grid : mesh.Grids()) {
    Mat3 along;
    Vec3 first{grid.origin[0], grid.origin[1], grid.origin[2]};
    for (int axis = 0; axis < 3; ++axis) {
      along[axis] = {grid.direction[axis][0], grid.direction[axis][1], grid.direction[axis][2]};
      first += grid.isBox ? along[axis] * axes[grid.axisStart[axis]] : Vec3{};
    }
    directions.push_back(Converted<float>(along));
    for (int axis = 0; grid.isBox && axis < 3; ++axis) {
      const double* own = &axes[grid.axisStart[axis]];
      for (Index i = 0; i < grid.points[axis]; ++i) {
        const double width = i + 1 < grid.points[axis] ? own[i + 1] - own[i] : 0;
        ticks[grid.axisStart[axis] + i] = {
            SplitPoint::Of(along[axis] * (own[i] - own[0]) + (axis == 0 ? first - space_.origin : Vec3{})),
            static_cast<float>(width), static_cast<float>(width == 0 ? 0 : 1 / width)};
      }
    }
  }
  ticks_ = Upload(ticks);
  directions_ = Upload(directions);
}

} // namespace gyre::GYRE_BACKEND
