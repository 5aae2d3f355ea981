#include "Mesh/Topology/Adjacency.h"

#include "Mesh/Cells/RepeatedPoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

#if defined(__CUDACC__) || !defined(GYRE_GNU_EXTENSIONS)

GYRE_FN bool TryAllFacesAtOnce(const MeshView& /*mesh*/, Index /*c*/, Index* /*neighbours*/) {
  return false;
}

#else

/// Finds all of a tetrahedron's neighbours, among the cells around two of its corners. It does more work than
/// FindNeighbour(), but has no branch that a CPU can mispredict. Returns false near any other kind of cell.
bool TryAllFacesAtOnce(const MeshView& mesh, Index c, Index* neighbours) {
  using Ids = Index __attribute__((vector_size(4 * sizeof(Index))));
  constexpr int kAllCorners = 15;
  const auto isPlain = [&](Index cell) {
    return mesh.ListedShapeOf(cell) == Shape::Tetrahedron && mesh.ListedPointsOf(cell).Size() == 4;
  };
  const Index* const id = mesh.ListedPointsOf(c).Data();
  if (!isPlain(c) || HasRepeatedPoint<4>(id) ||
      Max(mesh.links[id[0]].Count(), mesh.links[id[1]].Count()) > kMaxCellsAround) {
    return false;
  }
  const Ids own{id[0], id[1], id[2], id[3]};
  // For each subset of the corners, as a bit mask: the lowest cell that shares exactly those.
  Index sharing[kAllCorners + 1];
  std::fill(std::begin(sharing), std::end(sharing), kNone);
  int copies = 0;
  for (const Span<const Index> around : {mesh.links[id[0]], mesh.links[id[1]]}) {
    for (Index i = around.Count() - 1; i >= 0; --i) {
      if (!isPlain(around[i])) {
        return false;
      }
      const Index* const other = mesh.ListedPointsOf(around[i]).Data();
      const Ids bits =
          ((own == other[0]) | (own == other[1]) | (own == other[2]) | (own == other[3])) & Ids{1, 2, 4, 8};
      const int corners = (bits[0] | bits[2]) | (bits[1] | bits[3]);
      sharing[corners] = around[i];
      copies += corners == kAllCorners ? 1 : 0;
    }
  }
  for (int f = 0; f < 4; ++f) {
    neighbours[f] = sharing[kAllCorners ^ 1 << f];
  }
  return copies == 2;
}

#endif

Lists<Index> FindAllNeighbours(const MeshView& mesh) {
  Index faceCount = 0;
  const auto facesOf = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) ? FaceCount(mesh.CellAt(c)) : 0;
  };
  Lists<Index> table{OffsetsFromCounts("count faces", mesh.listedCellCount, facesOf, faceCount), {}};
  table.items = Buffer<Index>(faceCount);
  const Span<const Index> offsets = table.offsets.Read();
  const Span<Index> neighbours = table.items.Write();
  ForEach(
      "find neighbours", mesh.listedCellCount, GYRE_LAMBDA(Index c) {
        if (mesh.IsMesh(c) && !TryAllFacesAtOnce(mesh, c, neighbours.Data() + offsets[c])) {
          ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
            neighbours[offsets[c] + f] = FindNeighbour(mesh, c, f, face);
          });
        }
      });
  return table;
}

} // namespace

Adjacency::Adjacency(const MeshView& mesh) : table(FindAllNeighbours(mesh)) {}

} // namespace gyre::GYRE_BACKEND
