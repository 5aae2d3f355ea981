#include "Toolkit/Isosurface/ConformingMesh.h"

#include "Mesh/Fields/PointSums.h"
#include "Toolkit/Isosurface/HangingNodes.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<std::uint8_t> MarkPointsOnMortars(const DeviceMesh& mesh) {
  const ContactsView contacts = mesh.FaceContacts().Read();
  const auto countMortars = GYRE_LAMBDA(Index p) {
    Index count = 0;
    for (const Index i : contacts.BoundariesAt(p)) {
      count += contacts.all[i].mortar != kNone ? 1 : 0;
    }
    return count;
  };
  const auto counts = SumAroundPoints<Index>("count mortars at nodes", mesh.Groups(), countMortars);
  const auto countAt = counts.Read();
  return Tabulate<std::uint8_t>(
      "mark nodes on mortars", mesh.UnlinkedView().pointCount,
      GYRE_LAMBDA(Index p) { return countAt(p) > 0; });
}

/// Returns the node of each hanging node, and sets up those that are foreign. Collective.
Buffer<Index> NumberHangingNodes(const MeshView& mesh, Span<const HangingNode> hanging,
                                 ConformingMesh& conforming) {
  const WeldedPointsView welded = conforming.welded.Read();
  Buffer<std::uint64_t> nameBuffer = Copy(welded.nameOfGroup);
  const Buffer<Index> orderBuffer = SortKeys(nameBuffer, 32 + BitsFor(Ranks().Size()));
  const Span<const std::uint64_t> names = nameBuffer.Read();
  const Span<const Index> groups = orderBuffer.Read();
  Buffer<Index> nodeBuffer = Tabulate<Index>(
      "look up hanging nodes", hanging.Count(), GYRE_LAMBDA(Index i) {
        const std::uint64_t name = hanging[i].name;
        if (Address::OfKey(name).rank == welded.rank) {
          return welded.NodeOf(Address::OfKey(name).id);
        }
        const Index at = FirstAtOrAfter(names, name, [](std::uint64_t each) { return each; });
        return at < names.Count() && names[at] == name ? welded.nodeOfGroup[groups[at]] : kNone;
      });
  const Span<Index> nodes = nodeBuffer.Write();
  const Buffer<Index> foreignBuffer = Select(
      "select foreign nodes", nodes.Count(), GYRE_LAMBDA(Index i) { return nodes[i] == kNone; });
  const Span<const Index> foreign = foreignBuffer.Read();
  CheckedIndex(1.0 * mesh.pointCount + foreign.Count(), "points");
  conforming.foreignAddresses = Tabulate<Address>(
      "number foreign nodes", foreign.Count(), GYRE_LAMBDA(Index i) {
        nodes[foreign[i]] = mesh.pointCount + i;
        return Address::OfKey(hanging[foreign[i]].name);
      });
  conforming.foreign = GatherPlan(conforming.foreignAddresses.Read());
  conforming.foreignPositions = conforming.foreign.Fetch<Vec3>(
      "place foreign nodes", GYRE_LAMBDA(Index p) { return mesh.Position(p); });
  return nodeBuffer;
}

/// Writes a cell's face stream, with its tiles and hanging nodes.
struct StreamWriter {
  ConformingView plain;
  TiledFaces tiled;
  Span<const HangingNode> hanging;
  Span<const Index> nodeOfHanging;
  BvhView tree;

  /// One of the cell's own outlines, or a tile that is wound like it.
  struct Outline {
    Face face;
    Span<const std::uint64_t> tile;
    bool isReversed;

    GYRE_FN int Size() const { return tile.Empty() ? face.size : tile.Count(); }
  };

  GYRE_FN void operator()(Index c, Emit<Index>& emit) const {
    Index count = 0;
    ForEachTiledOutline(c, [&](const Outline&) { ++count; });
    emit(count);
    ForEachTiledOutline(c, [&](const Outline& outline) {
      Emit<Index> counter(nullptr);
      EmitNodes(outline, counter);
      emit(counter.Count());
      EmitNodes(outline, emit);
    });
  }

  template <class Visit>
  GYRE_FN void ForEachTiledOutline(Index c, const Visit& visit) const {
    int f = 0;
    plain.ForEachOutline(c, [&](const Face& face) {
      const Index contact = plain.mesh.dimension == 3 ? tiled.contacts.Find(c, f++) : kNone;
      if (!tiled.IsTiled(contact)) {
        visit(Outline{face, {}, false});
        return;
      }
      const Vec3 area = GeometryOfPolygon(plain.mesh, face).area;
      for (const MortarPiece& piece : tiled.mortars.pieces[tiled.contacts.all[contact].mortar]) {
        if (tiled.IsTile(piece)) {
          visit(Outline{
              {}, tiled.names[piece.partner], Dot(area, AreaOf(tiled.mortars.corners[piece.partner])) < 0});
        }
      }
    });
  }

  GYRE_FN static Vec3 AreaOf(Span<const MortarCorner> corners) {
    Vec3 area{};
    for (Index k = 2; k < corners.Count(); ++k) {
      area += Cross(corners[k - 1].position - corners[0].position, corners[k].position - corners[0].position);
    }
    return area;
  }

  GYRE_FN Index NodeAt(const Outline& outline, int i) const {
    if (outline.tile.Empty()) {
      return plain.welded.NodeOf(outline.face[i]);
    }
    const std::uint64_t name = outline.tile[outline.isReversed ? outline.Size() - 1 - i : i];
    return nodeOfHanging[FirstAtOrAfter(hanging, name, [](const HangingNode& node) { return node.name; })];
  }

  GYRE_FN bool IsOnMortar(Index node) const { return plain.IsForeign(node) || plain.isOnMortar[node] != 0; }

  GYRE_COLD_FN void EmitNodes(const Outline& outline, Emit<Index>& emit) const {
    for (int i = 0; i < outline.Size(); ++i) {
      const Index from = NodeAt(outline, i);
      const Index to = NodeAt(outline, i + 1 < outline.Size() ? i + 1 : 0);
      double along = 0;
      for (Index node = from; node != kNone;
           node = IsOnMortar(from) && IsOnMortar(to) ? NextOnEdge(from, to, along) : kNone) {
        emit(node);
      }
    }
  }

  /// The first hanging node on an edge past this share of its length, which then becomes that node's.
  GYRE_FN Index NextOnEdge(Index from, Index to, double& along) const {
    const Vec3 start = plain.Position(from);
    const Vec3 edge = plain.Position(to) - start;
    const double length = Norm(edge);
    const double passed = along;
    Index next = kNone;
    along = 1;
    tree.ForEachOverlap(Box::Around(start) + Box::Around(start + edge), [&](Index i) {
      const Vec3 offset = plain.Position(nodeOfHanging[i]) - start;
      const double share = Dot(offset, edge) / (length * length);
      if (share > passed && share < along && Min(share, 1 - share) * length > hanging[i].reach &&
          Norm(offset - edge * share) < hanging[i].reach) {
        next = nodeOfHanging[i];
        along = share;
      }
    });
    return next;
  }
};

Buffer<Index> SelectCellsOnMortars(const MeshView& mesh, Span<const std::uint8_t> isOnMortar) {
  return Select(
      "select cells on mortars", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.IsMesh(c) ? mesh.CellAt(c) : Cell();
        int marked = 0;
        for (int k = 0; k < cell.CornerCount(); ++k) {
          marked += isOnMortar[cell[k]];
        }
        return marked > 1;
      });
}

} // namespace

ConformingMesh MakeConforming(DeviceMesh& deviceMesh) {
  ConformingMesh conforming{WeldPoints(deviceMesh)};
  const Mortars& mortars = deviceMesh.FaceMortars();
  if (!mortars.exist) {
    return conforming;
  }
  const MeshView mesh = deviceMesh.UnlinkedView();
  const WeldedPointsView welded = conforming.welded.Read();
  const Buffer<std::uint64_t> names = mortars.points.Fetch<std::uint64_t>(
      "name corners of mortars", GYRE_LAMBDA(Index p) { return welded.NameOf(p); });
  const TiledFaces tiled{
      deviceMesh.FaceContacts().Read(), mortars.Read(), {mortars.Read().corners.offsets, names.Read()}};
  conforming.isOnMortar = MarkPointsOnMortars(deviceMesh);
  const Buffer<HangingNode> hangingBuffer = FindHangingNodes(mesh, tiled, conforming.isOnMortar.Read());
  const Span<const HangingNode> hanging = hangingBuffer.Read();
  const Buffer<Index> nodes = NumberHangingNodes(mesh, hanging, conforming);
  if (hanging.Empty()) {
    return conforming;
  }
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return Box::Around(hanging[i].position, hanging[i].reach);
  };
  const Bvh tree = BuildBvh(Tabulate<Box>("bound hanging nodes", hanging.Count(), boxOf).Read());
  const StreamWriter writer{conforming.Read(deviceMesh), tiled, hanging, nodes.Read(), tree.Read()};
  const Buffer<Index> cellBuffer = SelectCellsOnMortars(mesh, conforming.isOnMortar.Read());
  const Span<const Index> cells = cellBuffer.Read();
  conforming.streams = Expand<Index>(
      "make cells conform", cells.Count(),
      GYRE_LAMBDA(Index i, Emit<Index> & emit) { writer(cells[i], emit); });
  conforming.streamOfCell = Buffer<Index>::AllBitsSet(mesh.cellCount);
  const Span<Index> streamOfCell = conforming.streamOfCell.Write();
  ForEach(
      "number conforming cells", cells.Count(), GYRE_LAMBDA(Index i) { streamOfCell[cells[i]] = i; });
  return conforming;
}

} // namespace gyre::GYRE_BACKEND
