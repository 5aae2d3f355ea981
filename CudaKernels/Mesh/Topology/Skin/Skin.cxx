#include "Mesh/Topology/Skin/Skin.h"

#include "Mesh/Cells/CellStore.h"
#include "Mesh/Topology/Adjacency.h"
#include "Mesh/Topology/Skin/Exposure.h"
#include "Mesh/Topology/Skin/ForeignFacets.h"
#include "Mesh/Topology/Skin/Sweep.h"

namespace gyre::GYRE_BACKEND {
namespace {

using Marks = Buffer<std::uint8_t>;

/// Marks the mesh's points that coincide with a point of a boundary cell of any rank. Empty where no boundary
/// cell is near.
Marks MarkCoveredPoints(const MeshView& mesh, const Neighbourhood& neighbourhood,
                        Buffer<MergeCandidate> boundaryCandidates) {
  const Buffer<MergeCandidate> nearCandidates = neighbourhood.WithForeign(std::move(boundaryCandidates));
  if (nearCandidates.Empty()) {
    return {};
  }
  Buffer<Vec3> implicit;
  if (mesh.points.Count() < mesh.pointCount) {
    implicit = Tabulate<Vec3>(
        "place points", mesh.pointCount, GYRE_LAMBDA(Index p) { return mesh.Position(p); });
  }
  const Sweep sorted = SweepOver(implicit.Empty() ? mesh.points : implicit.Read());
  const SweepView sweep = sorted.Read();
  const Span<const MergeCandidate> candidates = nearCandidates.Read();
  Marks marks = Marks::Zeros(mesh.pointCount);
  const Span<std::uint8_t> covered = marks.Write();
  ForEach(
      "mark covered points", candidates.Count(), GYRE_LAMBDA(Index s) {
        sweep.ForEachNear(candidates[s].position, candidates[s].reach,
                          [&](Index p, double) { AtomicStore<std::uint8_t>(covered[p], 1); });
      });
  return marks;
}

GYRE_FN Facet FacetOf(const Cell& cell, Address address, int f, const Face& face, Index patch, bool exposed) {
  return {{},        address,
          f,         0,
          face.size, face.size + cell.size - cell.CornerCount(),
          patch,     patch == kNone ? Role::Mesh : Role::Boundary,
          exposed};
}

Buffer<Facet> ListBoundaryPieces(const MeshView& mesh, const BlockLabelsView& labels) {
  const Index rank = Ranks().Rank();
  const auto piecesOf = GYRE_LAMBDA(Index c, Emit<Facet> & emit) {
    if (mesh.roles[c] == Role::Boundary) {
      const Cell cell = mesh.CellAt(c);
      for (int piece = 0; piece < PieceCount(cell); ++piece) {
        emit(FacetOf(cell, {rank, c}, piece, PieceOf(cell, piece), labels.Of(c).patch, false));
      }
    }
  };
  return Expand<Facet>("list boundary pieces", mesh.roles.Count(), piecesOf).items;
}

template <class Ids>
GYRE_FN int CountMarked(Span<const std::uint8_t> marks, const Ids& ids, int size) {
  int count = 0;
  ForEachUnrolled<4>(marks.Empty() ? 0 : size, [&](int i) { count += marks[ids[i]]; });
  return count;
}

Buffer<Index> SelectSkinCells(const MeshView& mesh, Span<const std::uint8_t> exposed,
                              Span<const std::uint8_t> covered) {
  return Select(
      "select skin cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (!mesh.IsMesh(c)) {
          return false;
        }
        if (c < mesh.listedCellCount) {
          const Span<const Index> ids = mesh.ListedPointsOf(c);
          return Max(CountMarked(exposed, ids, ids.Count()), CountMarked(covered, ids, ids.Count())) >=
                 mesh.dimension;
        }
        const Cell cell = mesh.CellAt(c);
        bool mayBeExposed = !IsInsideGrid(mesh, c);
        for (int f = 0; !mayBeExposed && !mesh.roles.Empty() && f < 2 * mesh.dimension; ++f) {
          mayBeExposed = FindGridNeighbour(mesh, c, f) == kNone;
        }
        return mayBeExposed || CountMarked(covered, cell, cell.size) >= mesh.dimension;
      });
}

GYRE_FN bool HasAllPoints(const MeshView& mesh, Index c, Span<const Index> points) {
  const Cell cell = mesh.CellAt(c);
  for (const Index p : points) {
    if (cell.Find(p) == kNone) {
      return false;
    }
  }
  return true;
}

/// Whether a cell with a lower id has the same points. Comparing the sums of their ids rules out most.
GYRE_FN bool RepeatsEarlierCell(const MeshView& mesh, Index c) {
  const auto sumOf = [&](Index cell) {
    std::int64_t sum = 0;
    for (const Index p : mesh.ListedPointsOf(cell)) {
      sum += p;
    }
    return sum;
  };
  const Span<const Index> ids = mesh.ListedPointsOf(c);
  // The shortest list among three corners is searched, since two may lie on an axis that many cells share.
  Span<const Index> fewest = mesh.links[ids[0]];
  for (Index k = 1; k < Min(ids.Count(), 3); ++k) {
    fewest = mesh.links[ids[k]].Count() < fewest.Count() ? mesh.links[ids[k]] : fewest;
  }
  const std::int64_t sum = sumOf(c);
  for (const Index other : fewest) {
    if (other < c && sumOf(other) == sum && HasAllPoints(mesh, other, ids)) {
      return true;
    }
  }
  return false;
}

/// Detects a mesh in which every cell occurs twice. All its faces cancel, as those of a closed surface do, so
/// it has no skin cells to compare.
bool IsFirstCellRepeated(const MeshView& mesh) {
  const auto repeatsFirst = GYRE_LAMBDA(Index c) {
    return c > 0 && mesh.IsMesh(c) && mesh.IsMesh(0) && HasAllPoints(mesh, c, mesh.ListedPointsOf(0));
  };
  return CountIf("look for the first cell again", mesh.listedCellCount, repeatsFirst) > 0;
}

Buffer<Facet> ListMeshFaces(MeshView mesh, Span<const std::uint8_t> exposed, Span<const std::uint8_t> covered,
                            bool& hasRepeatedCells) {
  const Index rank = Ranks().Rank();
  const Buffer<Index> cellBuffer = SelectSkinCells(mesh, exposed, covered);
  const Span<const Index> cells = cellBuffer.Read();
  // Any cell behind a face of exposed points is a skin cell too, so these links suffice.
  const Lists<Index> links = LinkPointsToCells(mesh, cells);
  mesh.links = links.Read();
  const auto isRepeated = GYRE_LAMBDA(Index i) {
    return cells[i] < mesh.listedCellCount && RepeatsEarlierCell(mesh, cells[i]);
  };
  hasRepeatedCells = cells.Empty() ? IsFirstCellRepeated(mesh)
                                   : CountIf("look for repeated cells", cells.Count(), isRepeated) > 0;
  const auto facesOf = GYRE_LAMBDA(Index i, Emit<Facet> & emit) {
    const Index c = cells[i];
    const Cell cell = mesh.CellAt(c);
    ForEachFace(cell, [&](int f, const Face& face) {
      const bool mayBeExposed =
          c >= mesh.listedCellCount || CountMarked(exposed, face, face.size) == face.size;
      const bool isExposed = mayBeExposed && FindNeighbour(mesh, c, f, face) == kNone;
      const bool mayBeCovered = CountMarked(covered, face, face.size) == face.size;
      if ((isExposed || mayBeCovered) && FaceKey(face, face.size, mesh.dimension) != 0) {
        emit(FacetOf(cell, {rank, c}, f, face, kNone, isExposed));
      }
    });
  };
  return Expand<Facet>("list skin faces", cells.Count(), facesOf).items;
}

GYRE_FN Vec3 OutwardOf(const MeshView& mesh, const Cell& cell, const Face& face, Role role) {
  if (role == Role::Mesh) {
    return VertexMean(mesh, face, face.size) - VertexMean(mesh, cell, cell.CornerCount());
  }
  if (face.size == 2) {
    return Cross(mesh.Position(face[1]) - mesh.Position(face[0]), {0, 0, 1});
  }
  return GeometryOfPolygon(mesh, face).area;
}

/// Makes a skin of the facets, with one merge candidate for each point that any of them uses.
Skin ListMergeCandidates(const MeshView& mesh, Buffer<Facet> facetBuffer, double tolerance) {
  Skin skin;
  skin.facets = std::move(facetBuffer);
  if (skin.facets.Empty()) {
    return skin;
  }
  const Span<Facet> facets = skin.facets.Write();
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "size facets", facets.Count(), GYRE_LAMBDA(Index i) { return facets[i].size; }, total);
  const Span<const Index> starts = startBuffer.Read();
  skin.facetCandidates = Buffer<Index>(total);
  const Span<Index> facetCandidates = skin.facetCandidates.Write();
  Buffer<Index> candidateBuffer = Buffer<Index>::Zeros(mesh.pointCount);
  const Span<Index> candidateOfPoint = candidateBuffer.Write();
  ForEach(
      "list facet points", facets.Count(), GYRE_LAMBDA(Index i) {
        Facet& facet = facets[i];
        const Cell cell = mesh.CellAt(facet.cell.id);
        const Face face = facet.role == Role::Mesh ? FaceOf(cell, facet.face) : PieceOf(cell, facet.face);
        facet.firstCandidate = starts[i];
        facet.outward = OutwardOf(mesh, cell, face, facet.role);
        for (int k = 0; k < facet.size; ++k) {
          const Index p = k < face.size ? face[k] : cell[cell.size - facet.size + k];
          facetCandidates[starts[i] + k] = p;
          AtomicStore(candidateOfPoint[p], 1);
        }
      });

  const auto candidateCount = static_cast<Index>(ExclusiveScan(candidateOfPoint));
  Buffer<Word> reachBuffer = Buffer<Word>::AllBitsSet(candidateCount);
  Buffer<Index> pointBuffer(candidateCount);
  const Span<Word> reachBits = reachBuffer.Write();
  const Span<Index> pointOfCandidate = pointBuffer.Write();
  ForEach(
      "number merge candidates", facets.Count(), GYRE_LAMBDA(Index i) {
        // Non-negative doubles sort as their bits do, so an integer AtomicMin() finds the least.
        const double reach = ReachOf(mesh, mesh.CellAt(facets[i].cell.id), tolerance);
        Word bits = 0;
        memcpy(&bits, &reach, sizeof(bits));
        for (Index& entry : facetCandidates.Slice(facets[i].firstCandidate, facets[i].size)) {
          AtomicStore(pointOfCandidate[candidateOfPoint[entry]], entry);
          entry = candidateOfPoint[entry];
          AtomicMin(reachBits[entry], bits);
        }
      });
  const Index rank = Ranks().Rank();
  skin.candidates = Tabulate<MergeCandidate>(
      "make merge candidates", candidateCount, GYRE_LAMBDA(Index s) {
        MergeCandidate candidate{mesh.Position(pointOfCandidate[s]), 0, {rank, pointOfCandidate[s]}};
        memcpy(&candidate.reach, &reachBits[s], sizeof(Word));
        return candidate;
      });
  skin.ownCandidateCount = candidateCount;
  skin.ownFacetCount = facets.Count();
  return skin;
}

} // namespace

Skin ExtractSkin(const MeshView& mesh, const BlockLabelsView& labels, const Neighbourhood& neighbourhood,
                 double tolerance) {
  Skin boundary = ListMergeCandidates(mesh, ListBoundaryPieces(mesh, labels), tolerance);
  const Marks covered = MarkCoveredPoints(mesh, neighbourhood, std::move(boundary.candidates));
  bool hasRepeatedCells = false;
  const Buffer<Facet> faces =
      ListMeshFaces(mesh, MarkExposedPoints(mesh).Read(), covered.Read(), hasRepeatedCells);
  Skin skin = ListMergeCandidates(mesh, Concatenate(faces.Read(), boundary.facets.Read()), tolerance);
  skin.hasRepeatedCells = hasRepeatedCells;
  if (Ranks().Size() > 1) {
    AddForeignFacets(skin, neighbourhood);
  }
  return skin;
}

} // namespace gyre::GYRE_BACKEND
