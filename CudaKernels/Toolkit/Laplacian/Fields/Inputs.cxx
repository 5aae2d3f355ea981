#include "Toolkit/Laplacian/Fields/Inputs.h"

#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {

DeviceOptional::DeviceOptional(const OptionalField& input, const DeviceMesh& mesh) {
  if (input.onPoints) {
    onPoints_.emplace(*input.onPoints, mesh);
  }
  if (input.onCells) {
    onCells_.emplace(*input.onCells, mesh);
  }
}

Buffer<std::uint8_t> FindLiveCells(const DeviceMesh& deviceMesh, const HoleSources& holes) {
  const MeshView mesh = deviceMesh.View();
  const auto isHole = GYRE_LAMBDA(Location location, Index row) {
    if (location != holes.location) {
      return !holes.validElsewhere.Empty() && holes.validElsewhere[row] == 0;
    }
    return !(holes.field.IsFiniteAt(row) && holes.secondField.IsFiniteAt(row)) && !holes.exempt.IsSet(row);
  };
  const auto isPointHole = GYRE_LAMBDA(Index p) {
    return isHole(Location::Points, p) || (p < mesh.points.Count() && !IsFinite(mesh.points[p]));
  };
  const auto isCellHole = GYRE_LAMBDA(Index c) {
    return isHole(Location::Cells, c);
  };
  const bool atPoints = CountIf("look for holes", mesh.pointCount, isPointHole) > 0;
  const bool inCells = (!holes.validElsewhere.Empty() || holes.location == Location::Cells) &&
                       CountIf("look for holes", mesh.cellCount, isCellHole) > 0;
  const auto isLive = GYRE_LAMBDA(Index c) {
    bool live = mesh.IsMesh(c) && !isCellHole(c);
    if (live && atPoints) {
      const Cell cell = mesh.CellAt(c);
      for (int k = 0; k < cell.CornerCount(); ++k) {
        live = live && !isPointHole(cell[k]);
      }
    }
    return live;
  };
  const bool isWhole = !atPoints && !inCells && mesh.roles.Empty();
  return Tabulate<std::uint8_t>("find live cells", isWhole ? 0 : mesh.cellCount, isLive);
}

std::shared_ptr<const DiscreteLaplacian> LaplacianAroundHoles(DeviceMesh& mesh, const HoleSources& holes) {
  return LaplacianOf(mesh, holes.location, FindLiveCells(mesh, holes),
                     mesh.Images().exist || mesh.Report().isPeriodic);
}

} // namespace gyre::GYRE_BACKEND
