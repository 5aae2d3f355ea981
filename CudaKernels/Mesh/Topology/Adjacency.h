#pragma once

#include "Mesh/MeshView.h"

/// Face neighbours within a block. Seams.h has those across blocks and ranks, and the walls.
namespace gyre::GYRE_BACKEND {

GYRE_FN Index FindGridNeighbour(const MeshView& mesh, Index c, int f) {
  const GridPlace place = mesh.PlaceOfCell(c);
  const GridBlock& grid = *place.grid;
  // A quad's edges go round -j, +i, +j, -i; other faces come in pairs along each axis.
  const int axis = grid.dimension == 2 ? 1 - f % 2 : f / 2;
  const bool forward = grid.dimension == 2 ? f == 1 || f == 2 : f % 2 == 1;
  const Index at = axis == 0 ? place.at[0] : (axis == 1 ? place.at[1] : place.at[2]);
  if (at == (forward ? grid.cells[axis] - 1 : 0)) {
    return kNone;
  }
  const Index stride = (axis > 0 ? grid.cells[0] : 1) * (axis > 1 ? grid.cells[1] : 1);
  const Index other = forward ? c + stride : c - stride;
  return mesh.IsMesh(other) ? other : kNone;
}

/// The number of the cell's face with this FaceKey, or kNone.
GYRE_FN int FindFace(const Cell& cell, std::uint64_t key) {
  if (cell.large != nullptr) {
    return LookUp(cell.large->faces, static_cast<std::uint32_t>(key), [&](int f) {
      const Face face = FaceOf(cell, f);
      return FaceKey(face, face.size, 3) == key;
    });
  }
  int found = kNone;
  ForEachFace(cell, [&](int f, const Face& face) {
    if (found == kNone && FaceKey(face, face.size, cell.Dimension()) == key) {
      found = f;
    }
  });
  return found;
}

/// More cells than this around a point make it a pole, which no search for a neighbour should go through.
constexpr Index kMaxCellsAround = 128;

/// The other Role::Mesh cell with the same face, or kNone. It walks the cells that two corners share.
GYRE_FN Index FindNeighbour(const MeshView& mesh, Index c, int f, const Face& face) {
  if (c >= mesh.listedCellCount) {
    return FindGridNeighbour(mesh, c, f);
  }
  const Index last = face[face.size - 1];
  const bool isTriangle = face.size == 3 && face[0] != face[1] && face[0] != last && face[1] != last;
  Span<const Index> ofFirst = mesh.links[face[0]];
  Span<const Index> ofSecond = mesh.links[face[face.size / 2]];
  const bool isAtPole = Max(ofFirst.Count(), ofSecond.Count()) > kMaxCellsAround;
  for (int i = 0; isAtPole && i < face.size; ++i) {
    ofSecond = ofFirst = mesh.links[face[i]].Count() < ofFirst.Count() ? mesh.links[face[i]] : ofFirst;
  }
  for (Index i = 0, j = 0; i < ofFirst.Count() && j < ofSecond.Count();) {
    const Index candidate = ofFirst[i];
    const Index other = ofSecond[j];
    i += candidate <= other ? 1 : 0;
    j += other <= candidate ? 1 : 0;
    if (candidate != other || candidate == c) {
      continue;
    }
    const Cell cell = mesh.CellAt(candidate);
    if (cell.Find(last) == kNone) {
      continue;
    }
    if (isTriangle && !isAtPole && cell.shape == Shape::Tetrahedron && cell.size == 4) {
      return candidate;
    }
    const std::uint64_t key = FaceKey(face, face.size, mesh.dimension);
    if (key != 0 && FindFace(cell, key) != kNone) {
      return candidate;
    }
  }
  return kNone;
}

/// Looks neighbours up where a table was built, and otherwise searches for them.
struct AdjacencyView {
  ListsView<Index> table;

  GYRE_FN Index Neighbour(const MeshView& mesh, Index c, int f, const Face& face) const {
    return !table.Empty() && c < mesh.listedCellCount ? table[c][f] : FindNeighbour(mesh, c, f, face);
  }
};

/// The neighbour behind each face of each listed cell. Get it through DeviceMesh::Derived().
struct Adjacency {
  explicit Adjacency(const MeshView& mesh);
  AdjacencyView Read() const { return {table.Read()}; }

  Lists<Index> table;
};

} // namespace gyre::GYRE_BACKEND
