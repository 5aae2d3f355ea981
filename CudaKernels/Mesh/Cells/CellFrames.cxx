#include "Mesh/Cells/CellFrames.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<CellFrame> MakeFrames(const MeshView& mesh) {
  return Tabulate<CellFrame>(
      "frame cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (!mesh.IsMesh(c)) {
          return CellFrame{};
        }
        const Cell cell = mesh.CellAt(c);
        const Box box = BoundsOf(mesh, cell, cell.CornerCount());
        const Vec3 centre = VertexMean(mesh, cell, cell.CornerCount());
        const int sign =
            mesh.dimension == 3 ? HandednessOf(mesh, cell) : (MeasureCell(mesh, cell).size > 0 ? 1 : 0);
        return CellFrame{centre, IsFinite(centre) ? sign * Norm(box.high - box.low) : 0};
      });
}

bool HasOnlyTetrahedra(const MeshView& mesh) {
  const auto isOther = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) && mesh.CellAt(c).shape != Shape::Tetrahedron;
  };
  return mesh.listedCellCount == mesh.cellCount &&
         (mesh.shapes.Empty() ? mesh.uniformShape == Shape::Tetrahedron
                              : CountIf("look for other cells", mesh.cellCount, isOther) == 0);
}

} // namespace

bool HasOnlyBoxes(const MeshView& mesh) {
  const auto isMesh = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c);
  };
  const auto isSkewed = GYRE_LAMBDA(Index g) {
    return mesh.grids[g].dimension == mesh.dimension && !mesh.grids[g].isBox;
  };
  return (mesh.storedCellCount == 0 ||
          (!mesh.grids.Empty() && CountIf("look for stored cells", mesh.storedCellCount, isMesh) == 0)) &&
         CountIf("look for skewed grids", mesh.grids.Count(), isSkewed) == 0;
}

CellFrames::CellFrames(const MeshView& mesh) : frames(MakeFrames(mesh)) {}

CellKinds::CellKinds(const MeshView& mesh)
    : onlyTetrahedra(HasOnlyTetrahedra(mesh)), onlyBoxes(HasOnlyBoxes(mesh)) {}

} // namespace gyre::GYRE_BACKEND
