#include "Core/Exec/Primitives/GroupByKey.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

// Links across mortars, by an interior penalty method (Arnold 1982). Like any non-orthogonal link, each
// carries its area times the mean of two gradients, plus its conductance times the jump that those gradients
// leave unexplained. Both sides have the same conductance. On a flat interface their areas are opposite too,
// so the flux is conservative. On a curved one each side keeps its own normal, which makes a linear field
// exact, and the fluxes differ by what belongs to the slivers between the facets.
//
// At an overset fringe the flux leaves the mesh, since the donor's own fringe lets it in again nearby. Only
// the penalty is shared.

namespace gyre::GYRE_BACKEND {
namespace {

struct MortarLink {
  Address from;
  Address to;
  Vec3 area;
  /// The vector from the node to where its flux is wanted.
  Vec3 toFluxPoint;
  double conductance;
};

/// The node that represents a point, and the transform from the node to the point.
struct PlacedNode {
  Address node;
  Rigid transform;
};

/// Calls visit(link, transform) for the links of one contact, for cell data.
struct CellLinker {
  LiveMesh live;
  /// For each of the mortars' faces, its cell's centroid.
  Span<const Vec3> centroids;

  template <class Visit>
  GYRE_FN void operator()(const Contact& contact, const Visit& visit) const {
    const MortarsView& mortars = live.mortars;
    const OpenFace& own = mortars.faces[contact.mortar];
    const Rigid transform = contact.coupling == kNone ? Rigid() : live.contacts.transforms[contact.coupling];
    const Vec3 centre = centroids[contact.mortar];
    const Cell cell = live.mesh.CellAt(contact.cell);
    Vec3 area = GeometryOfFace(live.mesh, cell, contact.face, FaceOf(cell, contact.face)).area;
    area *= std::copysign(1.0, Dot(area, own.normal));
    live.ForEachLivePiece(contact, [&](const MortarPiece& piece) {
      const Address other = mortars.faces[piece.partner].cell;
      const double weight = live.WeightAt(piece.centroid);
      const bool isFringe = mortars.IsFringe(piece);
      const double conductance =
          weight * (isFringe ? Norm(piece.area) / own.depth
                             : ConductanceOf(piece.area, transform(centroids[piece.partner]) - centre,
                                             live.mesh.dimension));
      visit(MortarLink{own.cell, other, area * (piece.share * weight), piece.centroid - centre, conductance},
            transform);
      if (isFringe) {
        visit(MortarLink{other, own.cell, {}, {}, conductance}, transform);
      }
    });
  }
};

/// The counterpart of CellLinker for point data. A mortar piece links each corner of one face to each corner
/// of the other, weighted by their shares of the area.
struct PointLinker {
  LiveMesh live;
  ListsView<PlacedNode> nodes;

  template <class Visit>
  GYRE_FN void operator()(const Contact& contact, const Visit& visit) const {
    const MeshView& mesh = live.mesh;
    const Cell cell = mesh.CellAt(contact.cell);
    const Face face = FaceOf(cell, contact.face);
    const double sign = HandednessOfAny(mesh, cell);
    int k = 0;
    ShareOutFace(
        mesh, contact.face, face, mesh.Position(face[0]), mesh.dimension < 3 ? CellAxis(mesh, cell) : Vec3{},
        [&](Index, const Vec3&, const Vec3& share) { LinkCorner(contact, k++, share * sign, visit); });
  }

  template <class Visit>
  GYRE_FN void LinkCorner(const Contact& contact, int k, const Vec3& area, const Visit& visit) const {
    const MortarsView& mortars = live.mortars;
    const OpenFace& own = mortars.faces[contact.mortar];
    const PlacedNode from = nodes[contact.mortar][k];
    const Rigid back = from.transform.Inverted();
    const Rigid across = contact.coupling == kNone ? back : back * live.contacts.transforms[contact.coupling];
    live.ForEachLivePiece(contact, [&](const MortarPiece& piece) {
      const OpenFace& other = mortars.faces[piece.partner];
      // The two sides of a crack share all their points already.
      if (own.isCrack != 0 && other.isCrack != 0 && !mortars.IsFringe(piece)) {
        return;
      }
      const double weight = live.WeightAt(piece.centroid);
      const double penalty = 2 * Norm(piece.area) * weight * mortars.corners[contact.mortar][k].share /
                             (own.depth + other.depth);
      for (int j = 0; j < nodes[piece.partner].Count(); ++j) {
        const PlacedNode& to = nodes[piece.partner][j];
        const double share = mortars.corners[piece.partner][j].share;
        const Rigid transform = across * to.transform;
        visit(
            MortarLink{
                from.node, to.node, back.linear * area * (piece.share * share * weight), {}, penalty * share},
            transform);
        if (mortars.IsFringe(piece)) {
          visit(MortarLink{to.node, from.node, {}, {}, penalty * share}, transform.Inverted());
        }
      }
    });
  }
};

Buffer<PlacedNode> PlaceCorners(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian) {
  const Buffer<Address> ghosts = Upload(laplacian.layout.Ghosts());
  const NodeAddresses addressOf = NodeAddresses::Of(laplacian, ghosts);
  const Span<const Index> transformOfPoint = laplacian.transformOfPoint.Read();
  const Span<const Rigid> transforms = mesh.Images().transforms.Read();
  return mesh.FaceMortars().points.Fetch<PlacedNode>(
      "find nodes on mortars", GYRE_LAMBDA(Index p) {
        const bool isImage = !transformOfPoint.Empty() && transformOfPoint[p] != kNone;
        return PlacedNode{addressOf(p), isImage ? transforms[transformOfPoint[p]] : Rigid()};
      });
}

/// The links of this rank's nodes. There are transforms only where the Laplacian is coupled.
struct MortarLinks {
  Buffer<MortarLink> links;
  Buffer<Rigid> transforms;
};

template <class Linker>
MortarLinks ListLinks(const Linker& linker, bool isCoupled) {
  const Span<const Contact> contacts = linker.live.contacts.all;
  const auto linksOf = GYRE_LAMBDA(Index i, Emit<MortarLink> & emit) {
    if (contacts[i].mortar != kNone && linker.live.IsNode(contacts[i].cell)) {
      linker(contacts[i], [&](const MortarLink& link, const Rigid&) { emit(link); });
    }
  };
  const auto transformsOf = GYRE_LAMBDA(Index i, Emit<Rigid> & emit) {
    if (contacts[i].mortar != kNone && linker.live.IsNode(contacts[i].cell)) {
      linker(contacts[i], [&](const MortarLink&, const Rigid& transform) { emit(transform); });
    }
  };
  Buffer<MortarLink> made = Expand<MortarLink>("link across mortars", contacts.Count(), linksOf).items;
  const Span<const MortarLink> links = made.Read();
  const Buffer<Index> ranks = Tabulate<Index>(
      "address mortar links", links.Count(), GYRE_LAMBDA(Index i) { return links[i].from.rank; });
  Buffer<Rigid> transforms =
      Expand<Rigid>("transform mortar links", isCoupled ? contacts.Count() : 0, transformsOf).items;
  MortarLinks listed{SendToRanks(std::move(made), ranks.Read())};
  listed.transforms = SendToRanks(std::move(transforms), ranks.Read());
  return listed;
}

void AppendLinks(const MortarLinks& added, DiscreteLaplacian& laplacian) {
  const Span<const MortarLink> links = added.links.Read();
  const Span<const Rigid> transforms = added.transforms.Read();
  Halo& layout = laplacian.layout;
  const auto endOf = GYRE_LAMBDA(Index i) {
    return links[i].to;
  };
  const Buffer<Index> endBuffer =
      layout.LocalIndicesOf(Tabulate<Address>("address link ends", links.Count(), endOf).Read());
  const Span<const Index> ends = endBuffer.Read();
  layout.Connect();
  const Span<const Vec3> ownPositions = laplacian.positions.Read();
  laplacian.positions = layout.Tabulate<Vec3>(
      "place nodes", GYRE_LAMBDA(Index i) { return ownPositions[i]; });
  const Span<const Vec3> positions = laplacian.positions.Read();
  const Lists<Index> byNode = GroupByKey(
      "list mortar links", layout.Owned(), links.Count(),
      GYRE_LAMBDA(Index i, const EmitKey& emit) { emit(links[i].from.id); });
  const ListsView<Index> ofNode = byNode.Read();

  const CsrView before = laplacian.conductances.Read();
  CsrMatrix joined = ListRows(
      "append mortar links", layout.Owned(), GYRE_LAMBDA(Index i, RowWriter & write) {
        before.ForEachInRow(i, [&](Index other, double conductance) { write(other, conductance); });
        for (const Index link : ofNode[i]) {
          write(ends[link], links[link].conductance);
        }
      });
  const Span<const Index> starts = joined.offsets.Read();
  const Span<const Vec3> correctionsBefore = laplacian.skews.Read();
  const Span<const Index> numbersBefore = laplacian.linkTransforms.Read();
  const Index firstTransform = laplacian.transforms.Count();
  Buffer<Vec3> correctionBuffer(joined.columns.Size());
  Buffer<Index> numberBuffer(laplacian.isCoupled ? joined.columns.Size() : 0);
  const Span<Vec3> skews = correctionBuffer.Write();
  const Span<Index> numbers = numberBuffer.Write();
  laplacian.momentArms = Tabulate<Vec3>(
      "measure mortar links", layout.Owned(), GYRE_LAMBDA(Index i) {
        Index entry = starts[i];
        const auto set = [&](const Vec3& skew, Index transform) {
          if (!numbers.Empty()) {
            numbers[entry] = transform;
          }
          skews[entry++] = skew;
        };
        for (Index old = before.offsets[i]; old < before.offsets[i + 1]; ++old) {
          set(correctionsBefore.Empty() ? Vec3{} : correctionsBefore[old],
              numbersBefore.Empty() ? kNone : numbersBefore[old]);
        }
        Vec3 momentArm{};
        for (const Index link : ofNode[i]) {
          const Vec3 end = positions[ends[link]];
          const Vec3 offset = (transforms.Empty() ? end : transforms[link](end)) - positions[i];
          set(links[link].area - offset * links[link].conductance, firstTransform + link);
          momentArm += Cross(links[link].toFluxPoint - offset * 0.5, links[link].area);
        }
        return momentArm;
      });
  laplacian.conductances = std::move(joined);
  laplacian.skews = std::move(correctionBuffer);
  laplacian.linkTransforms = std::move(numberBuffer);
  laplacian.transforms = Concatenate(laplacian.transforms.Read(), transforms);
}

} // namespace

void LinkAcrossMortars(const DeviceMesh& mesh, const LiveMesh& live, DiscreteLaplacian& laplacian) {
  if (laplacian.location == Location::Points) {
    const Buffer<PlacedNode> nodes = PlaceCorners(mesh, laplacian);
    AppendLinks(
        ListLinks(PointLinker{live, {live.mortars.corners.offsets, nodes.Read()}}, laplacian.isCoupled),
        laplacian);
  } else {
    const Span<const Vec3> positions = laplacian.positions.Read();
    const Buffer<Vec3> centroids = mesh.FaceMortars().cells.Fetch<Vec3>(
        "place cells on mortars", GYRE_LAMBDA(Index c) { return positions[c]; });
    AppendLinks(ListLinks(CellLinker{live, centroids.Read()}, laplacian.isCoupled), laplacian);
  }
  laplacian.hasMortars = true;
}

} // namespace gyre::GYRE_BACKEND
