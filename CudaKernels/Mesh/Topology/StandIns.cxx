#include "Mesh/Topology/StandIns.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Mesh/Locate/CoveringCells.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A cell or point without a result, and one of the same block that has one, or kNone.
struct BlankEntry {
  Index id;
  Index neighbour;
};

/// The first corner that a cell of the mesh uses, or kNone.
GYRE_FN Index LiveCornerOf(const MeshView& mesh, const Cell& cell) {
  for (int k = 0; k < cell.size; ++k) {
    if (mesh.FirstCellAround(cell[k]) != kNone) {
      return cell[k];
    }
  }
  return kNone;
}

Buffer<BlankEntry> ListBlankCells(const MeshView& mesh) {
  const auto entryOf = GYRE_LAMBDA(Index c, Emit<BlankEntry> & emit) {
    if (mesh.roles[c] == Role::Blank && mesh.CellAt(c).shape != Shape::Empty) {
      const Index corner = LiveCornerOf(mesh, mesh.CellAt(c));
      emit({c, corner == kNone ? kNone : mesh.FirstCellAround(corner)});
    }
  };
  return Expand<BlankEntry>("list blank cells", mesh.roles.Count(), entryOf).items;
}

Buffer<BlankEntry> ListBlankPoints(const MeshView& mesh, Span<const Index> copies) {
  constexpr Word kUnused = ~Word{0};
  Buffer<Word> neighbourBuffer = Buffer<Word>::AllBitsSet(mesh.roles.Empty() ? 0 : mesh.pointCount);
  const Span<Word> neighbours = neighbourBuffer.Write();
  ForEach(
      "find blank points", mesh.roles.Count(), GYRE_LAMBDA(Index c) {
        const Role role = mesh.roles[c];
        const Cell cell = role == Role::Blank || role == Role::Copy ? mesh.CellAt(c) : Cell{};
        if (role == Role::Blank ? cell.shape != Shape::Empty : cell.Dimension() == mesh.dimension) {
          const Word neighbour = static_cast<std::uint32_t>(LiveCornerOf(mesh, cell));
          for (int k = 0; k < cell.size; ++k) {
            AtomicMin(neighbours[cell[k]], neighbour);
          }
        }
      });
  ForEach(
      "leave out copies", copies.Count(), GYRE_LAMBDA(Index i) { neighbours[copies[i]] = kUnused; });
  const auto entryOf = GYRE_LAMBDA(Index p, Emit<BlankEntry> & emit) {
    if (neighbours[p] != kUnused && mesh.FirstCellAround(p) == kNone) {
      emit({p, static_cast<Index>(neighbours[p])});
    }
  };
  return Expand<BlankEntry>("list blank points", neighbours.Count(), entryOf).items;
}

/// The first mesh cell of all ranks, or its first point. No address where every cell is blank.
Address FirstOfMesh(const MeshView& mesh, bool onPoints) {
  const auto lateness = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c) ? mesh.cellCount - c : 0;
  };
  const Index c = mesh.cellCount - Reduce("find the first cell", mesh.cellCount, 0, lateness, Maximum());
  Address own;
  if (c < mesh.cellCount) {
    const auto idOf = GYRE_LAMBDA(Index) {
      return onPoints ? mesh.CellAt(c)[0] : c;
    };
    own = {Ranks().Rank(), DownloadOne(Tabulate<Index>("read the first cell", 1, idOf))};
  }
  return Ranks().AllReduce(own, [](const Address& a, const Address& b) { return a.Exists() ? a : b; });
}

Copies FindStandIns(DeviceMesh& deviceMesh, Location location) {
  const bool onPoints = location == Location::Points;
  if (!Ranks().Any(!deviceMesh.UnlinkedView().roles.Empty())) {
    return {};
  }
  const MeshView mesh = deviceMesh.View();
  const Buffer<BlankEntry> blankBuffer =
      onPoints ? ListBlankPoints(mesh, deviceMesh.CopiesAt(location).targets.Read()) : ListBlankCells(mesh);
  const Span<const BlankEntry> blanks = blankBuffer.Read();
  const Address first = Ranks().Any(!blanks.Empty()) ? FirstOfMesh(mesh, onPoints) : Address();
  if (!first.Exists()) {
    return {};
  }
  const Buffer<CoverProbe> probes = Tabulate<CoverProbe>(
      "probe blanks", blanks.Count(), GYRE_LAMBDA(Index i) {
        const Index id = blanks[i].id;
        return CoverProbe{onPoints ? mesh.Position(id)
                                   : VertexMean(mesh, mesh.CellAt(id), mesh.CellAt(id).CornerCount())};
      });
  const Buffer<Cover> coverBuffer =
      FindCovers(mesh, Neighbourhood(mesh), probes.Read().Slice(0, mesh.dimension >= 2 ? probes.Size() : 0));
  const Span<const Cover> covers = coverBuffer.Read();
  const Index rank = Ranks().Rank();
  const auto sourceOf = GYRE_LAMBDA(Index i) {
    if (!covers.Empty() && covers[i].Exists()) {
      return onPoints ? covers[i].corner : covers[i].CellAddress();
    }
    return blanks[i].neighbour == kNone ? first : Address{rank, blanks[i].neighbour};
  };
  const auto targetOf = GYRE_LAMBDA(Index i) {
    return blanks[i].id;
  };
  return {Tabulate<Index>("list stand-ins", blanks.Count(), targetOf),
          GatherPlan(Tabulate<Address>("address stand-ins", blanks.Count(), sourceOf).Read())};
}

template <Location Where>
struct StandIns {
  Copies copies;

  static StandIns Of(DeviceMesh& mesh) { return {FindStandIns(mesh, Where)}; }
};

} // namespace

const Copies& StandInsAt(DeviceMesh& mesh, Location location) {
  return location == Location::Points ? mesh.DerivedOnAllRanks(StandIns<Location::Points>::Of).copies
                                      : mesh.DerivedOnAllRanks(StandIns<Location::Cells>::Of).copies;
}

} // namespace gyre::GYRE_BACKEND
