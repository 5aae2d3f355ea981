#include "Mesh/CellFrames.h"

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

/// By more than the rounding of its coordinates.
GYRE_FN bool IsWarped(const MeshView& mesh, const Face& quad) {
  const Vec3 origin = mesh.Position(quad[0]);
  const Vec3 first = mesh.Position(quad[2]) - origin;
  const Vec3 second = mesh.Position(quad[3]) - mesh.Position(quad[1]);
  const double size = Max(MaxAbs(first), MaxAbs(second));
  const Vec3 normal = Cross(first, second);
  const double allowed = 1e-9 * size + 4 * mesh.roundoff * (MaxAbs(origin) + size);
  return std::fabs(Dot(normal, mesh.Position(quad[1]) - origin)) >
         allowed * Max(Norm(normal), 1e-6 * size * size);
}

GYRE_FN bool NeedsSimplices(const MeshView& mesh, const Cell& cell) {
  if (cell.shape == Shape::Quad) {
    return IsWarped(mesh, {4, nullptr, {cell[0], cell[1], cell[2], cell[3]}});
  }
  bool needs = cell.shape == Shape::Polyhedron;
  if (!needs && cell.Dimension() == 3 && cell.shape != Shape::Tetrahedron) {
    ForEachFace(cell,
                [&](int, const Face& face) { needs = needs || (face.size == 4 && IsWarped(mesh, face)); });
  }
  return needs;
}

bool HasOnlyTetrahedra(const MeshView& mesh) {
  const auto isOther = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) && mesh.CellAt(c).shape != Shape::Tetrahedron;
  };
  return mesh.listedCellCount == mesh.cellCount &&
         (mesh.shapes.Empty() ? mesh.uniformShape == Shape::Tetrahedron
                              : CountIf("look for other cells", mesh.cellCount, isOther) == 0);
}

bool AnyNeedsSimplices(const MeshView& mesh) {
  const auto needs = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) && NeedsSimplices(mesh, mesh.CellAt(c));
  };
  return CountIf("look for warped faces", mesh.storedCellCount, needs) > 0;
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
    : onlyTetrahedra(HasOnlyTetrahedra(mesh)), onlyBoxes(HasOnlyBoxes(mesh)),
      needsSimplices(!onlyTetrahedra && AnyNeedsSimplices(mesh)) {}

} // namespace gyre::GYRE_BACKEND
