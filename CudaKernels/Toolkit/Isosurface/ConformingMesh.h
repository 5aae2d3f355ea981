#pragma once

#include "Mesh/Cells/Geometry.h"
#include "Toolkit/Isosurface/WeldedPoints.h"

/// The mesh as one without seams or hanging nodes, so that what is cut from it has no cracks. A cell at a
/// change of refinement level becomes a polyhedron: finer faces replace its own, and hanging nodes split its
/// edges. Nodes that only other ranks have are numbered after this rank's points.
namespace gyre::GYRE_BACKEND {

struct ConformingView {
  MeshView mesh;
  WeldedPointsView welded;
  /// For each cell, its list in `streams`, or kNone. Empty without hanging nodes.
  Span<const Index> streamOfCell;
  /// Face streams, as in Cell::faces.
  ListsView<Index> streams;
  Span<const Vec3> foreignPositions;
  Span<const Address> foreignAddresses;
  Span<const std::uint8_t> isOnMortar;

  GYRE_HOST_FN Index NodeCount() const { return mesh.pointCount + foreignPositions.Count(); }
  GYRE_FN bool IsForeign(Index node) const { return node >= mesh.pointCount; }
  GYRE_FN Vec3 Position(Index node) const {
    return IsForeign(node) ? foreignPositions[node - mesh.pointCount] : mesh.Position(node);
  }
  GYRE_FN std::uint64_t NameOf(Index node) const {
    return IsForeign(node) ? foreignAddresses[node - mesh.pointCount].Key() : welded.NameOf(node);
  }
  GYRE_FN bool MayBeOnOtherRanks(Index node) const {
    return IsForeign(node) || welded.GroupOf(node) != kNone || (!isOnMortar.Empty() && isOnMortar[node] != 0);
  }

  /// Empty for a cell that is as the mesh has it.
  GYRE_FN Span<const Index> StreamOf(Index c) const {
    return streamOfCell.Empty() || streamOfCell[c] == kNone ? Span<const Index>() : streams[streamOfCell[c]];
  }

  /// Calls visit(face) for the faces of a solid, and for the polygons or segments that another cell consists
  /// of. Pass their ids through NodeOf().
  template <class Visit>
  GYRE_FN void ForEachOutline(Index c, const Visit& visit) const {
    const Span<const Index> stream = StreamOf(c);
    const Cell cell = stream.Empty() ? mesh.CellAt(c) : Cell{Shape::Polyhedron, 0, nullptr, stream.Data()};
    const bool isSolid = cell.Dimension() == 3;
    const Index* entry = cell.shape == Shape::Polyhedron ? cell.faces + 1 : nullptr;
    for (int f = 0, count = isSolid ? FaceCount(cell) : PieceCount(cell); f < count; ++f) {
      const Face face = entry != nullptr ? Face{entry[0], entry + 1, {}}
                        : isSolid        ? FaceOf(cell, f)
                                         : PieceOf(cell, f);
      entry += entry != nullptr ? 1 + face.size : 0;
      visit(face);
    }
  }
};

/// Get it through DeviceMesh::DerivedOnAllRanks(MakeConforming).
struct ConformingMesh {
  WeldedPoints welded;
  Buffer<std::uint8_t> isOnMortar;
  Buffer<Index> streamOfCell;
  Lists<Index> streams;
  Buffer<Address> foreignAddresses;
  Buffer<Vec3> foreignPositions;
  /// Reads the foreign nodes' values.
  GatherPlan foreign;

  ConformingView Read(const DeviceMesh& mesh) const {
    return {mesh.UnlinkedView(),     welded.Read(),           streamOfCell.Read(), streams.Read(),
            foreignPositions.Read(), foreignAddresses.Read(), isOnMortar.Read()};
  }
};

ConformingMesh MakeConforming(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
