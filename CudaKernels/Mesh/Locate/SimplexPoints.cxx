#include "Mesh/Locate/SimplexPoints.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Cells/CellFrames.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Whether a quad's diagonals pass each other at more than a tenth of its cell's thickness. Its fan then lies
/// more than 0.6% of the thickness from its bilinear surface.
GYRE_FN bool IsWarped(const MeshView& mesh, const Cell& cell, const Face& quad) {
  constexpr double kMaxWarp = 0.1;
  const Vec3 origin = mesh.Position(quad[0]);
  const Vec3 first = mesh.Position(quad[2]) - origin;
  const Vec3 normal = Cross(first, mesh.Position(quad[3]) - mesh.Position(quad[1]));
  const double warp = std::fabs(Dot(normal, mesh.Position(quad[1]) - origin));
  // A 2D cell has no thickness to compare with, and its triangles project a point differently, so any warp
  // counts.
  if (cell.Dimension() == 2 || warp <= 1e-9 * Norm(normal) * Norm(first)) {
    return warp > Norm(normal) * (1e-9 * Norm(first) + 4 * mesh.roundoff * (MaxAbs(origin) + Norm(first)));
  }
  const Vec3 inwards = VertexMean(mesh, cell, cell.CornerCount()) - VertexMean(mesh, quad, 4);
  return warp > 2 * kMaxWarp * std::fabs(Dot(normal, inwards));
}

/// Calls visit(face) for the quads at which shape functions would be discontinuous.
template <class Visit>
GYRE_FN void ForEachNonconformingQuad(const MeshView& mesh, Index c, const Visit& visit) {
  const Cell cell = mesh.IsMesh(c) ? mesh.CellAt(c) : Cell{};
  if (cell.shape == Shape::Quad && IsWarped(mesh, cell, PieceOf(cell, 0))) {
    visit(PieceOf(cell, 0));
  } else if (cell.Dimension() == 3 && cell.shape != Shape::Tetrahedron) {
    ForEachFace(cell, [&](int, const Face& face) {
      if (face.size == 4 && (cell.shape == Shape::Polyhedron || IsWarped(mesh, cell, face))) {
        visit(face);
      }
    });
  }
}

bool HasCellsWithShapeFunctions(const MeshView& mesh) {
  const auto hasThem = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) && HasShapeFunctions(mesh.ListedShapeOf(c));
  };
  return mesh.listedCellCount < mesh.cellCount ||
         CountIf("look for shape functions", mesh.listedCellCount, hasThem) > 0;
}

} // namespace

SimplexPoints FindSimplexPoints(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const CellKinds& kinds = deviceMesh.Derived<CellKinds>();
  if (!Ranks().Any(!kinds.onlyTetrahedra && HasCellsWithShapeFunctions(mesh)) ||
      !Ranks().Any(!kinds.onlyBoxes)) {
    return {};
  }
  Buffer<std::uint8_t> ownBuffer = Buffer<std::uint8_t>::Zeros(mesh.pointCount);
  const Span<std::uint8_t> own = ownBuffer.Write();
  ForEach(
      "look for warped faces", mesh.storedCellCount, GYRE_LAMBDA(Index c) {
        ForEachNonconformingQuad(mesh, c, [&](const Face& quad) {
          for (int k = 0; k < 4; ++k) {
            AtomicStore<std::uint8_t>(own[quad[k]], 1);
          }
        });
      });
  const auto counts = SumAroundPoints<Index>(
      "mark simplex points on seams", deviceMesh, GYRE_LAMBDA(Index p) { return Index{own[p]}; });
  const auto countAt = counts.Read();
  const auto isMarked = GYRE_LAMBDA(Index p) {
    return countAt(p) > 0;
  };
  const bool hasAny = CountIf("count simplex points", mesh.pointCount, isMarked) > 0;
  return {Tabulate<std::uint8_t>("mark simplex points", hasAny ? mesh.pointCount : 0, isMarked)};
}

bool IndexesDirectly(DeviceMesh& mesh) {
  return mesh.DerivedOnAllRanks(FindSimplexPoints).marks.Empty() && mesh.Derived<CellKinds>().onlyBoxes;
}

} // namespace gyre::GYRE_BACKEND
