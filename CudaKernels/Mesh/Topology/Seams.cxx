#include "Mesh/Topology/Seams.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Topology/Skin/SkinMatch.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Which of the skin's facets let points merge.
struct Barriers {
  SkinView skin;
  SkinMatchView match;
  Span<const BoundaryKind> kinds;

  GYRE_FN bool IsOpen(Index i) const {
    return skin.facets[i].role == Role::Mesh && skin.facets[i].exposed && !IsCovered(i);
  }
  GYRE_FN bool IsBaffle(Index i) const {
    return skin.facets[i].role == Role::Mesh && IsCovered(i) && match.matches[i].twin != kNone;
  }

  GYRE_FN bool IsCovered(Index i) const {
    const Index cover = match.matches[i].cover;
    return cover != kNone && kinds[skin.facets[cover].patch] != BoundaryKind::Interior;
  }
};

/// For each merge candidate, the lowest one that it is merged with.
///
/// Points merge through pairs of open faces, which keeps the two sides of a baffle apart where a seam crosses
/// it. Away from baffles all coincident points of open faces merge, even where the blocks do not conform.
Buffer<Index> MergeCoincidentPoints(const SkinView& skin, const SkinMatchView& match,
                                    const Barriers& barriers, bool merge) {
  const Index candidateCount = skin.candidates.Count();
  Buffer<Index> firstOpenBuffer = Tabulate<Index>(
      "clear positions", candidateCount, GYRE_LAMBDA(Index) { return kMaxIndex; });
  const Span<Index> firstOpen = firstOpenBuffer.Write();
  ForEach(
      "find open points at positions", skin.facets.Count(), GYRE_LAMBDA(Index i) {
        const Facet& facet = skin.facets[i];
        const bool isBaffle = barriers.IsBaffle(i);
        if (isBaffle || barriers.IsOpen(i)) {
          for (const Index candidate : skin.CornersOf(facet)) {
            AtomicMin(firstOpen[match.positionIds[candidate]], isBaffle ? kNone : candidate);
          }
        }
      });
  const auto joinAcross = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    const Facet& facet = skin.facets[i];
    if (!barriers.IsOpen(i)) {
      return;
    }
    const Index twin = match.matches[i].twin;
    for (int k = 0; k < facet.size; ++k) {
      const Index candidate = skin.CandidatesOf(facet)[k];
      Index other = k < facet.corners ? firstOpen[match.positionIds[candidate]] : kNone;
      if (other == kNone && twin != kNone) {
        other = match.CoincidentCandidate(skin, skin.facets[twin], candidate);
      }
      if (other != kNone) {
        sets.Join(candidate, other);
      }
    }
  };
  return ConnectedRoots("merge points", candidateCount, merge ? skin.facets.Count() : 0, joinAcross);
}

Buffer<std::uint8_t> MarkTwoSidedPoints(const MeshView& mesh, const SkinView& skin,
                                        const SkinMatchView& match, const Barriers& barriers,
                                        Span<const Index> roots) {
  Buffer<std::uint8_t> rootMarks = Buffer<std::uint8_t>::Zeros(roots.Size());
  const Span<std::uint8_t> isTwoSided = rootMarks.Write();
  ForEach(
      "find two-sided points", skin.facets.Count(), GYRE_LAMBDA(Index i) {
        if (barriers.IsBaffle(i)) {
          for (const Index candidate : skin.CornersOf(skin.facets[i])) {
            const Index other =
                match.CoincidentCandidate(skin, skin.facets[match.matches[i].twin], candidate);
            if (other != kNone && roots[other] == roots[candidate]) {
              AtomicStore<std::uint8_t>(isTwoSided[roots[candidate]], 1);
            }
          }
        }
      });
  if (CountIf(
          "count two-sided points", roots.Count(), GYRE_LAMBDA(Index s) { return isTwoSided[s] != 0; }) ==
      0) {
    return {};
  }
  Buffer<std::uint8_t> pointMarks = Buffer<std::uint8_t>::Zeros(mesh.pointCount);
  const Span<std::uint8_t> marks = pointMarks.Write();
  ForEach(
      "mark two-sided points", skin.ownCandidateCount,
      GYRE_LAMBDA(Index s) { marks[skin.candidates[s].address.id] = isTwoSided[roots[s]]; });
  return pointMarks;
}

/// Fills all of `groups` but its gather plan, and returns the members' addresses.
Buffer<Address> ListGroups(const MeshView& mesh, const SkinView& skin, Span<const Index> roots,
                           PointGroups& groups) {
  // This rank's candidates come first, so a group that concerns this rank has one of them as its root.
  Buffer<Index> groupBuffer = Buffer<Index>::Zeros(std::size_t{1} + skin.ownCandidateCount);
  const Span<Index> groupOfRoot = groupBuffer.Write();
  ForEach(
      "find groups", roots.Count(), GYRE_LAMBDA(Index s) {
        if (roots[s] != s && roots[s] < skin.ownCandidateCount) {
          AtomicStore(groupOfRoot[roots[s]], 1);
        }
      });
  const auto groupCount = static_cast<Index>(ExclusiveScan(groupOfRoot));
  if (groupCount == 0) {
    return {};
  }
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "key merge candidates", roots.Count(),
      GYRE_LAMBDA(Index s) { return skin.candidates[s].address.Key(); });
  const Buffer<Index> orderBuffer = SortKeys(keys, 32 + BitsFor(Ranks().Size()));
  const Span<const Index> byAddress = orderBuffer.Read();

  groups.groupOfPoint = Buffer<Index>::AllBitsSet(mesh.pointCount);
  const Span<Index> groupOfPoint = groups.groupOfPoint.Write();
  const auto groupOfCandidate = GYRE_LAMBDA(Index s) {
    const Index root = roots[s];
    return root < skin.ownCandidateCount && groupOfRoot[root] != groupOfRoot[root + 1] ? groupOfRoot[root]
                                                                                       : kNone;
  };
  ForEach(
      "group points", skin.ownCandidateCount,
      GYRE_LAMBDA(Index s) { groupOfPoint[skin.candidates[s].address.id] = groupOfCandidate(s); });
  const auto groupOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    if (const Index group = groupOfCandidate(byAddress[i]); group != kNone) {
      emit(group);
    }
  };
  Lists<Index> lists = GroupByKey("list group members", groupCount, roots.Count(), groupOf);
  groups.memberOffsets = std::move(lists.offsets);
  const Span<const Index> members = lists.items.Read();
  return Tabulate<Address>(
      "address group members", members.Count(),
      GYRE_LAMBDA(Index m) { return skin.candidates[byAddress[members[m]]].address; });
}

} // namespace

PointGroups GroupPoints(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match,
                        Span<const BoundaryKind> kinds, bool merge) {
  PointGroups groups;
  if (!match.matches.Empty()) {
    const Barriers barriers{skin, match, kinds};
    const Buffer<Index> roots = MergeCoincidentPoints(skin, match, barriers, merge);
    groups.twoSided = MarkTwoSidedPoints(mesh, skin, match, barriers, roots.Read());
    groups.addresses = ListGroups(mesh, skin, roots.Read(), groups);
  }
  groups.members = GatherPlan(groups.addresses.Read());
  return groups;
}

PointGroups GroupsOfCells(const MeshView& mesh, const PointGroups& groups, Span<const Index> cells) {
  PointGroups chosen;
  if (groups.Count() > 0) {
    const Span<const Index> groupOfPoint = groups.groupOfPoint.Read();
    Buffer<Index> placeBuffer = Buffer<Index>::Zeros(groups.memberOffsets.Size());
    const Span<Index> places = placeBuffer.Write();
    ForEach(
        "mark the cells' groups", cells.Count(), GYRE_LAMBDA(Index i) {
          const Cell cell = mesh.CellAt(cells[i]);
          for (int k = 0; k < cell.size; ++k) {
            if (const Index group = groupOfPoint[cell[k]]; group != kNone) {
              AtomicStore(places[group], 1);
            }
          }
        });
    ExclusiveScan(places);
    const auto isChosen = GYRE_LAMBDA(Index group) {
      return group != kNone && places[group + 1] > places[group];
    };
    chosen.groupOfPoint = Tabulate<Index>(
        "renumber groups", groupOfPoint.Count(),
        GYRE_LAMBDA(Index p) { return isChosen(groupOfPoint[p]) ? places[groupOfPoint[p]] : kNone; });
    const Buffer<Index> keptBuffer = Select("select groups", groups.Count(), isChosen);
    const Span<const Index> kept = keptBuffer.Read();
    const ListsView<Address> members{groups.memberOffsets.Read(), groups.addresses.Read()};
    const auto copyMembers = GYRE_LAMBDA(Index i, Emit<Address> & emit) {
      for (const Address& member : members[kept[i]]) {
        emit(member);
      }
    };
    Lists<Address> lists = Expand<Address>("copy group members", kept.Count(), copyMembers);
    chosen.memberOffsets = std::move(lists.offsets);
    chosen.addresses = std::move(lists.items);
  }
  chosen.members = GatherPlan(chosen.addresses.Read());
  return chosen;
}

} // namespace gyre::GYRE_BACKEND
