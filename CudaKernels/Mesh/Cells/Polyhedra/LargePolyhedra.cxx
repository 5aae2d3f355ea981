#include "Mesh/Cells/Polyhedra/LargePolyhedra.h"

#include "Core/Exec/Primitives/SortList.h"
#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {

void IndexLargePolyhedra(CellStore& store) {
  // The usual polyhedra of a mesher have up to 30 faces.
  constexpr Index kMaxFacesOfSmall = 40;
  const MeshView mesh = store.View();
  const Buffer<Index> cellBuffer = Select(
      "select large polyhedra", mesh.polyhedronFaces.Empty() ? 0 : mesh.listedCellCount,
      GYRE_LAMBDA(Index c) {
        return !mesh.polyhedronFaces[c].Empty() && mesh.polyhedronFaces[c][0] > kMaxFacesOfSmall;
      });
  const Span<const Index> cells = cellBuffer.Read();
  if (cells.Empty()) {
    return;
  }
  const auto sizeOf = GYRE_LAMBDA(Index i) {
    return 2 * FaceCount(mesh.CellAt(cells[i])) + mesh.CellAt(cells[i]).size;
  };
  Index total = 0;
  const Buffer<Index> offsetBuffer = OffsetsFromCounts("size large polyhedra", cells.Count(), sizeOf, total);
  const Span<const Index> offsets = offsetBuffer.Read();
  store.largeTables = Buffer<Word>(total);
  store.largeOfCell = Buffer<Index>::AllBitsSet(mesh.listedCellCount);
  const Span<Word> tables = store.largeTables.Write();
  const Span<Index> largeOfCell = store.largeOfCell.Write();
  store.largePolyhedra = Tabulate<LargePolyhedron>(
      "index large polyhedra", cells.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(cells[i]);
        const Span<Word> starts = tables.Slice(offsets[i], FaceCount(cell));
        const Span<Word> faces = tables.Slice(offsets[i] + starts.Size(), starts.Size());
        const Span<Word> corners = tables.Slice(offsets[i] + 2 * starts.Size(), cell.size);
        ForEachFace(cell, [&](int f, const Face& face) {
          starts[f] = face.ids - 1 - cell.faces;
          faces[f] = FaceKey(face, face.size, 3) << 32 | static_cast<Word>(f);
        });
        for (int k = 0; k < cell.size; ++k) {
          corners[k] = static_cast<Word>(cell[k]) << 32 | static_cast<Word>(k);
        }
        SortInPlace(faces.Data(), faces.Count());
        SortInPlace(corners.Data(), corners.Count());
        largeOfCell[cells[i]] = i;
        return LargePolyhedron{VertexMean(mesh, cell, cell.CornerCount()),
                               ShortestEdge(mesh, cell),
                               starts.Data(),
                               faces,
                               corners,
                               HandednessOf(mesh, cell)};
      });
}

} // namespace gyre::GYRE_BACKEND
