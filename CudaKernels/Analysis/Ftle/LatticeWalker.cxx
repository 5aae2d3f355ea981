#include "Analysis/Ftle/LatticeWalker.h"

#include "Core/Exec/Memory/Transfer.h"

namespace gyre::GYRE_BACKEND {

std::optional<Lattice> FindLattice(const Locator& locator) {
  const MeshView& mesh = locator.grids.mesh;
  if (!locator.indexesDirectly || mesh.grids.Count() != 1 || mesh.listedPointCount > 0 ||
      !mesh.roles.Empty() || !locator.grids.faceNeighbours.contacts.AreAllSeams()) {
    return std::nullopt;
  }
  const GridBlock grid = Download(mesh.grids)[0];
  const std::vector<double> axes = Download(mesh.axes);
  Lattice lattice{{grid.origin[0], grid.origin[1], grid.origin[2]}, {}, {}, 0, 0, {1, 1, 1}};
  Vec3 extent{};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 direction{grid.direction[axis][0], grid.direction[axis][1], grid.direction[axis][2]};
    const double* ticks = &axes[grid.axisStart[axis]];
    lattice.origin += direction * ticks[0];
    if (axis >= mesh.dimension) {
      lattice.normal = direction;
      continue;
    }
    const Index cells = grid.cells[axis];
    const double spacing = (ticks[cells] - ticks[0]) / cells;
    const double rounding =
        1e-13 + 1e-15 * (std::fabs(ticks[0]) + std::fabs(ticks[cells]) + std::fabs(grid.origin[axis])) /
                    std::fabs(spacing);
    for (Index i = 1; i < cells; ++i) {
      if (!(std::fabs((ticks[i] - ticks[0]) / spacing - i) <= rounding)) {
        return std::nullopt;
      }
    }
    lattice.toCells[axis] = direction / spacing;
    lattice.cells[axis] = cells;
    lattice.slack = Max(lattice.slack, rounding);
    extent += Abs(direction * spacing);
  }
  lattice.cellLength = Norm(extent);
  return lattice;
}

} // namespace gyre::GYRE_BACKEND
