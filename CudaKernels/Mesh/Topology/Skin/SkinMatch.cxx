#include "Mesh/Topology/Skin/SkinMatch.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Topology/Skin/Sweep.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Index> FindPositionIds(Span<const MergeCandidate> candidates) {
  const Buffer<Vec3> positions = Tabulate<Vec3>(
      "place merge candidates", candidates.Count(), GYRE_LAMBDA(Index s) { return candidates[s].position; });
  const Sweep sorted = SweepOver(positions.Read());
  const SweepView sweep = sorted.Read();
  const auto joinLaterCandidates = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    const Index s = sweep.order[i];
    sweep.Scan(i + 1, candidates[s].position, candidates[s].reach, [&](Index other, double squared) {
      if (squared <= candidates[other].reach * candidates[other].reach) {
        sets.Join(s, other);
      }
      // The scan stops at an exact copy, whose own scan continues from there. Many copies thus cost no more
      // than a chain.
      return squared > 0;
    });
  };
  return ConnectedRoots("find coincident points", candidates.Count(), candidates.Count(),
                        joinLaterCandidates);
}

Buffer<std::uint8_t> MarkCornersOfPieces(const SkinView& skin, Span<const Index> positionIds) {
  Buffer<std::uint8_t> markBuffer = Buffer<std::uint8_t>::Zeros(positionIds.Size());
  const Span<std::uint8_t> marks = markBuffer.Write();
  ForEach(
      "mark boundary corners", skin.facets.Count(), GYRE_LAMBDA(Index i) {
        if (skin.facets[i].role != Role::Mesh) {
          for (const Index corner : skin.CornersOf(skin.facets[i])) {
            AtomicStore<std::uint8_t>(marks[positionIds[corner]], 1);
          }
        }
      });
  return markBuffer;
}

/// A facet's corners, as position ids.
struct PositionLoop {
  Span<const Index> corners;
  Span<const Index> positionIds;

  GYRE_FN Index operator[](int i) const { return positionIds[corners[i]]; }

  GYRE_FN Index Lowest() const {
    Index lowest = kMaxIndex;
    for (const Index corner : corners) {
      lowest = Min(lowest, positionIds[corner]);
    }
    return lowest;
  }

  GYRE_FN bool Contains(const PositionLoop& other) const {
    for (int i = 0; i < other.corners.Count(); ++i) {
      bool found = false;
      for (int j = 0; !found && j < corners.Count(); ++j) {
        found = (*this)[j] == other[i];
      }
      if (!found) {
        return false;
      }
    }
    return true;
  }
};

struct Matcher {
  SkinView skin;
  Span<const Index> positionIds;
  Span<const std::uint64_t> keys;
  /// 1 for a position at which a boundary piece has a corner.
  Span<const std::uint8_t> hasPiece;
  /// Each facet is listed at those of its corners, for its cover, and at its lowest, for its twin.
  ListsView<Index> facetsAtPosition;
  /// The precedence of each patch. Where several cover a face, the highest gives it its kind.
  Span<const int> precedence;
  /// A single flag, set where two cells lie on the same side of one face.
  Span<Index> hasRepeats;

  GYRE_FN PositionLoop LoopOf(Index facet) const { return {skin.CornersOf(skin.facets[facet]), positionIds}; }

  /// Ties go to the lowest address, on which all ranks agree.
  GYRE_FN bool Precedes(Index a, Index b) const {
    return b == kNone || skin.facets[a].cell.Key() < skin.facets[b].cell.Key();
  }

  /// How well a boundary piece and a mesh face belong together; 0 where neither lies within the other. The
  /// two sides of a baffle are told apart by the boundary's own point ids, or else by its normal.
  GYRE_FN int Fit(Index a, Index b) const {
    const bool isSame = keys[a] == keys[b];
    if (!isSame && !LoopOf(a).Contains(LoopOf(b)) && !LoopOf(b).Contains(LoopOf(a))) {
      return 0;
    }
    int sharedCandidates = 0;
    for (const Index candidate : LoopOf(a).corners) {
      for (const Index other : LoopOf(b).corners) {
        sharedCandidates += candidate == other ? 1 : 0;
      }
    }
    return 1 + (isSame ? 1 : 0) + (Dot(skin.facets[a].outward, skin.facets[b].outward) > 0 ? 2 : 0) +
           4 * Min(sharedCandidates, 64) +
           (skin.facets[b].role == Role::Mesh ? 0 : 512 * precedence[skin.facets[b].patch]);
  }

  GYRE_FN Index FindCover(Index facet) const {
    const Role wanted = skin.facets[facet].role == Role::Mesh ? Role::Boundary : Role::Mesh;
    const PositionLoop loop = LoopOf(facet);
    Index best = kNone;
    int bestFit = 0;
    // A facet with the same outline is found at the first corner. One that covers only a part may be at any
    // other.
    for (int i = 0; i < loop.corners.Count() && !(best != kNone && keys[best] == keys[facet]); ++i) {
      for (const Index other : hasPiece[loop[i]] != 0 ? facetsAtPosition[loop[i]] : Span<const Index>()) {
        const int fit = skin.facets[other].role == wanted ? Fit(facet, other) : 0;
        if (fit > bestFit || (fit > 0 && fit == bestFit && Precedes(other, best))) {
          best = other;
          bestFit = fit;
        }
      }
    }
    return best;
  }

  GYRE_FN Index FindTwin(Index facet) const {
    const Vec3 outward = skin.facets[facet].outward;
    Index best = kNone;
    for (const Index other : facetsAtPosition[LoopOf(facet).Lowest()]) {
      if (keys[other] != keys[facet] || skin.facets[other].role != Role::Mesh) {
        continue;
      }
      // A second copy of the same cell, as when ranks repeat the data, lies on the same side.
      const bool isOpposite = SquaredNorm(skin.facets[other].outward - outward) > 1e-4 * SquaredNorm(outward);
      if (!isOpposite && skin.facets[other].cell.Key() != skin.facets[facet].cell.Key()) {
        AtomicStore(hasRepeats[0], 1);
      }
      best = other != facet && isOpposite && Precedes(other, best) ? other : best;
    }
    return best;
  }
};

} // namespace

SkinMatch MatchSkin(const SkinView& skin, int dimension, const std::vector<Patch>& patches) {
  SkinMatch match{FindPositionIds(skin.candidates), {}};
  const Span<const Index> positionIds = match.positionIds.Read();
  const Index facetCount = skin.facets.Count();
  const auto hasWork = GYRE_LAMBDA(Index i) {
    return (i < positionIds.Count() && positionIds[i] != i) ||
           (i < facetCount && skin.facets[i].role != Role::Mesh);
  };
  if (CountIf("look for seams and walls", std::max(facetCount, positionIds.Count()), hasWork) == 0) {
    return match;
  }
  const Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "key facets", facetCount, GYRE_LAMBDA(Index i) {
        return FaceKey(PositionLoop{skin.CornersOf(skin.facets[i]), positionIds}, skin.facets[i].corners,
                       dimension);
      });
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const Buffer<std::uint8_t> pieceMarks = MarkCornersOfPieces(skin, positionIds);
  const Span<const std::uint8_t> hasPiece = pieceMarks.Read();
  const auto positionsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    const PositionLoop loop{skin.CornersOf(skin.facets[i]), positionIds};
    const Index lowest = loop.Lowest();
    for (int k = 0; k < loop.corners.Count() && keys[i] != 0; ++k) {
      if (loop[k] == lowest || hasPiece[loop[k]] != 0) {
        emit(loop[k]);
      }
    }
  };
  const Lists<Index> facetsAtPosition =
      GroupByKey("link positions to facets", positionIds.Count(), facetCount, positionsOf);
  std::vector<int> ranking(patches.size());
  std::transform(patches.begin(), patches.end(), ranking.begin(), [](const Patch& patch) {
    return patch.isSecondary || patch.kind == BoundaryKind::Interior
               ? 0
               : (patch.kind == BoundaryKind::Unknown ? 1 : 2);
  });
  const Buffer<int> precedence = Upload(ranking);
  Buffer<Index> hasRepeats = Buffer<Index>::Zeros(1);
  const Matcher matcher{
      skin, positionIds, keys, hasPiece, facetsAtPosition.Read(), precedence.Read(), hasRepeats.Write()};
  match.matches = Tabulate<FacetMatch>(
      "match facets", facetCount, GYRE_LAMBDA(Index i) {
        if (keys[i] == 0) {
          return FacetMatch{kNone, kNone};
        }
        return FacetMatch{matcher.FindCover(i),
                          skin.facets[i].role == Role::Mesh ? matcher.FindTwin(i) : kNone};
      });
  match.hasRepeatedFaces = DownloadOne(hasRepeats) != 0;
  return match;
}

} // namespace gyre::GYRE_BACKEND
