#pragma once

#include "Mesh/Topology/Skin/Skin.h"

namespace gyre::GYRE_BACKEND {

/// What lies at the same place as one facet. Each is a facet's index, or kNone.
struct FacetMatch {
  /// For a mesh face: the boundary piece that covers it. For a boundary piece: the mesh face that it covers.
  Index cover;
  /// For a mesh face: the face of another cell, on its other side.
  Index twin;
};

struct SkinMatchView {
  /// Sites that coincide share a spot, named after the lowest of them.
  Span<const Index> positionIds;
  Span<const FacetMatch> matches;
  Span<const std::uint8_t> isBacked;

  GYRE_FN FacetMatch Of(Index facet) const {
    return matches.Empty() ? FacetMatch{kNone, kNone} : matches[facet];
  }

  GYRE_FN bool HasCellBehind(Index facet) const {
    return Of(facet).twin != kNone || (facet < isBacked.Count() && isBacked[facet] != 0);
  }

  /// The facet's site at the same spot as this one, or kNone.
  GYRE_FN Index CoincidentCandidate(const SkinView& skin, const Facet& facet, Index other) const {
    for (const Index candidate : skin.CandidatesOf(facet)) {
      if (positionIds[candidate] == positionIds[other]) {
        return candidate;
      }
    }
    return kNone;
  }
};

struct SkinMatch {
  Buffer<Index> positionIds;
  /// Empty when nothing coincides and nothing is covered.
  Buffer<FacetMatch> matches;
  /// For the own facets, 1 where a face that does not match lies behind. May be empty.
  Buffer<std::uint8_t> isBacked;
  /// Whether two cells lie on the same side of one face.
  bool hasRepeatedFaces = false;

  SkinMatchView Read() const { return {positionIds.Read(), matches.Read(), isBacked.Read()}; }
};

SkinMatch MatchSkin(const SkinView& skin, int dimension, const std::vector<Patch>& patches);

} // namespace gyre::GYRE_BACKEND
