#include "Mesh/Topology/Overlaps.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Locate/CoveringCells.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A face is open where at least this fraction of it has no mortar piece.
constexpr double kMinOpenShare = 1e-6;

/// Whether the exposed faces form one connected component, through shared edges. A shared point is not
/// enough, since a refined cell and its children share their corners.
bool IsOnePart(const SkinView& skin) {
  const auto candidatesOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    for (const Index candidate :
         skin.facets[i].exposed ? skin.CornersOf(skin.facets[i]) : Span<const Index>()) {
      emit(candidate);
    }
  };
  const Lists<Index> lists = GroupByKey("link skin points to exposed faces", skin.candidates.Count(),
                                        skin.facets.Count(), candidatesOf);
  const ListsView<Index> atCandidate = lists.Read();
  const auto joinNeighbours = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    const Span<const Index> corners = skin.CornersOf(skin.facets[i]);
    for (int k = 0; skin.facets[i].exposed && k < corners.Count(); ++k) {
      Index pivot = corners[k];
      Index otherEnd = corners.Count() == 2 ? pivot : corners[(k + 1) % corners.Count()];
      if (atCandidate[otherEnd].Count() < atCandidate[pivot].Count()) {
        Swap(pivot, otherEnd);
      }
      for (const Index other :
           pivot != otherEnd || atCandidate[pivot].Count() == 2 ? atCandidate[pivot] : Span<const Index>()) {
        const Span<const Index> others = skin.CornersOf(skin.facets[other]);
        if (other < i && Cell{{}, others.Count(), others.Data()}.Find(otherEnd) != kNone) {
          sets.Join(i, other);
        }
      }
    }
  };
  const Buffer<Index> rootBuffer =
      ConnectedRoots("find parts of the skin", skin.facets.Count(), skin.facets.Count(), joinNeighbours);
  const Span<const Index> roots = rootBuffer.Read();
  const auto startsPart = GYRE_LAMBDA(Index i) {
    return skin.facets[i].exposed && roots[i] == i;
  };
  return CountIf("count parts of the skin", roots.Count(), startsPart) <= 1;
}

/// This rank's uncoupled open faces of which mortar pieces cover at most `maxShare`.
Buffer<Index> SelectUncovered(const Mortars& mortars, double maxShare) {
  const MortarsView view = mortars.Read();
  return Select(
      "select uncovered faces", mortars.faces.ownCount,
      GYRE_LAMBDA(Index i) { return view.faces[i].coupling == kNone && view.CoveredShareOf(i) <= maxShare; });
}

Index CountCovers(const Buffer<Cover>& found) {
  const Span<const Cover> covers = found.Read();
  return CountIf(
      "count covers", covers.Count(), GYRE_LAMBDA(Index i) { return covers[i].Exists(); });
}

/// Finds the cells at points just outside the faces, at a distance of `share` times the depth of each face's
/// cell.
Buffer<Cover> FindCoversOutside(const MeshView& mesh, const Neighbourhood& neighbourhood,
                                const MortarsView& mortars, Span<const Index> faces, double share) {
  const Buffer<CoverProbe> probes = Tabulate<CoverProbe>(
      "probe outside faces", faces.Count(), GYRE_LAMBDA(Index i) {
        const OpenFace& face = mortars.faces[faces[i]];
        return CoverProbe{mortars.CentroidOfRest(faces[i]) + face.normal * (share * face.depth),
                          kNoPrecedence, face.cell};
      });
  return FindCovers(mesh, neighbourhood, probes.Read());
}

/// Appends a placeholder face for each donor, and returns its index for each face of this rank, or kNone.
/// Where it can, the donor is the cell at the fringe cell's mirror image, so that a flux between the two is
/// centred on the face.
Buffer<Index> AppendDonors(Span<const Index> fringes, Span<const Cover> covers, Span<const Cover> mirrored,
                           OpenFaces& open) {
  const Buffer<Index> foundBuffer = Select(
      "select donors", covers.Count(), GYRE_LAMBDA(Index i) { return covers[i].Exists(); });
  const Span<const Index> found = foundBuffer.Read();
  const Span<const OpenFace> faces = open.all.Read();
  Buffer<Index> placeBuffer = Buffer<Index>::AllBitsSet(open.ownCount);
  const Span<Index> places = placeBuffer.Write();
  const auto donorOf = GYRE_LAMBDA(Index i) {
    return (mirrored[found[i]].Exists() ? mirrored : covers)[found[i]];
  };
  const Buffer<OpenFace> donors = Tabulate<OpenFace>(
      "describe donors", found.Count(), GYRE_LAMBDA(Index i) {
        places[fringes[found[i]]] = faces.Count() + i;
        OpenFace donor = faces[fringes[found[i]]];
        donor.area = 0;
        donor.cell = donorOf(i).CellAddress();
        return donor;
      });
  const Buffer<MortarCorner> corners = Tabulate<MortarCorner>(
      "list donors' corners", found.Count(), GYRE_LAMBDA(Index i) {
        return MortarCorner{faces[fringes[found[i]]].centroid, donorOf(i).corner, 1};
      });
  const Index firstCorner = open.corners.items.Count();
  const Buffer<Index> ends = Tabulate<Index>(
      "place donors' corners", found.Count(), GYRE_LAMBDA(Index i) { return firstCorner + i + 1; });
  open.all = Concatenate(faces, donors.Read());
  open.corners = {Concatenate(open.corners.offsets.Read(), ends.Read()),
                  Concatenate(open.corners.items.Read(), corners.Read())};
  return placeBuffer;
}

} // namespace

bool MayOverlap(const MeshView& mesh, const Neighbourhood& neighbourhood, const Skin& skin,
                const SkinMatch& match, const Mortars& mortars) {
  if (mortars.faces.exceedBox || Ranks().Any(skin.hasRepeatedCells || match.hasRepeatedFaces)) {
    return true;
  }
  const Buffer<Index> uncovered = SelectUncovered(mortars, 0.5);
  if (!Ranks().Any(!uncovered.Empty()) || (Ranks().Size() == 1 && IsOnePart(skin.Read()))) {
    return false;
  }
  const Span<const Index> selected = uncovered.Read();
  const Span<const OpenFace> faces = mortars.faces.all.Read();
  const SkinView view = skin.Read();
  const Buffer<CoverProbe> probes = Tabulate<CoverProbe>(
      "probe inside faces", selected.Count(), GYRE_LAMBDA(Index i) {
        const OpenFace& face = faces[selected[i]];
        return CoverProbe{face.centroid - view.facets[face.facet].outward * 0.05, kNoPrecedence, face.cell};
      });
  return Ranks().Any(CountCovers(FindCovers(mesh, neighbourhood, probes.Read())) > 0);
}

Buffer<Address> FindCoveredCells(const MeshView& mesh, const Neighbourhood& neighbourhood) {
  // Corners are probed this fraction of the way to the centre, so that a cell that only touches does not
  // count.
  constexpr double kInset = 1e-3;
  const Index rank = Ranks().Rank();
  const Buffer<CoverProbe> middleBuffer = Tabulate<CoverProbe>(
      "probe cell centres", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Word precedence = mesh.IsMesh(c) ? PrecedenceOf(mesh, rank, c) : kNoPrecedence;
        if (precedence == kNoPrecedence) {
          return CoverProbe{{kNotANumber, kNotANumber, kNotANumber}, 0};
        }
        const Cell cell = mesh.CellAt(c);
        return CoverProbe{VertexMean(mesh, cell, cell.CornerCount()), precedence, {rank, c}};
      });
  const Span<const CoverProbe> middles = middleBuffer.Read();
  const Buffer<Cover> middleCovers = FindCovers(mesh, neighbourhood, middles);
  const Span<const Cover> atMiddles = middleCovers.Read();
  const Lists<CoverProbe> corners = Expand<CoverProbe>(
      "probe cells' corners", mesh.cellCount, GYRE_LAMBDA(Index c, Emit<CoverProbe> & emit) {
        const Cell cell = atMiddles[c].Exists() ? mesh.CellAt(c) : Cell{};
        for (int k = 0; k < cell.CornerCount(); ++k) {
          const Vec3 corner = mesh.Position(cell[k]);
          emit({corner + (middles[c].point - corner) * kInset, middles[c].below, middles[c].except});
        }
      });
  const Buffer<Cover> cornerCovers = FindCovers(mesh, neighbourhood, corners.items.Read());
  const ListsView<Cover> atCorners{corners.offsets.Read(), cornerCovers.Read()};
  return Tabulate<Address>(
      "find covered cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        bool isCovered = true;
        for (const Cover& cover : atCorners[c]) {
          isCovered = isCovered && cover.Exists();
        }
        return isCovered ? atMiddles[c].CellAddress() : Address();
      });
}

void AddFringes(const MeshView& mesh, const Neighbourhood& neighbourhood, Mortars& mortars) {
  // The distance of a probe from its face, as a fraction of the cell's depth. It clears the sliver that a
  // covered cell may leave.
  constexpr double kClearance = 0.05;
  const Buffer<Index> uncovered = SelectUncovered(mortars, 1 - kMinOpenShare);
  const Span<const Index> fringes = uncovered.Read();
  const Buffer<Cover> covers = FindCoversOutside(mesh, neighbourhood, mortars.Read(), fringes, kClearance);
  if (!Ranks().Any(CountCovers(covers) > 0)) {
    return;
  }
  const Buffer<Cover> mirrored = FindCoversOutside(mesh, neighbourhood, mortars.Read(), fringes, 0.5);
  const Buffer<Index> donorBuffer = AppendDonors(fringes, covers.Read(), mirrored.Read(), mortars.faces);
  const Span<const Index> donors = donorBuffer.Read();
  const MortarsView view = mortars.Read();
  mortars.pieces = Expand<MortarPiece>(
      "add fringes", mortars.faces.ownCount, GYRE_LAMBDA(Index i, Emit<MortarPiece> & emit) {
        for (const MortarPiece& piece : view.pieces[i]) {
          emit(piece);
        }
        if (donors[i] != kNone) {
          const OpenFace& face = view.faces[i];
          const double share = 1 - view.CoveredShareOf(i);
          emit({face.normal * (face.area * share), view.CentroidOfRest(i), share, donors[i],
                static_cast<float>(kClearance * face.depth)});
        }
      });
  mortars.exist = true;
}

} // namespace gyre::GYRE_BACKEND
