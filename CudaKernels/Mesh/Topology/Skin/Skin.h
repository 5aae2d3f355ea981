#pragma once

#include "Mesh/Boundary/BlockLabels.h"
#include "Mesh/Topology/Skin/MergeCandidates.h"

namespace gyre::GYRE_BACKEND {

/// A face of a mesh cell, or a piece of a boundary cell.
struct Facet {
  /// For a mesh cell's face, from the cell's middle to the face's; for a boundary piece, its normal.
  Vec3 outward;
  Address cell;
  Index face;
  /// Where the facet starts in Skin::facetCandidates, which has its corners in order and then the cell's
  /// higher-order nodes.
  Index firstCandidate;
  Index corners;
  Index size;
  /// The patch of a boundary piece.
  Index patch;
  Role role;
  /// Whether no cell of the same block lies behind the face.
  bool exposed;
  /// Facets are copied as bytes, and padding would be unset.
  std::uint8_t unused[2] = {};
};

struct SkinView {
  Span<const MergeCandidate> candidates;
  Span<const Facet> facets;
  Span<const Index> facetCandidates;
  Index ownCandidateCount;
  Index ownFacetCount;

  GYRE_FN Span<const Index> CornersOf(const Facet& facet) const {
    return facetCandidates.Slice(facet.firstCandidate, facet.corners);
  }
  GYRE_FN Span<const Index> CandidatesOf(const Facet& facet) const {
    return facetCandidates.Slice(facet.firstCandidate, facet.size);
  }
};

/// All that can be a wall or a seam: exposed faces, boundary cells, and the inner faces that they may cover.
/// This rank's come first, ordered by cell; then those of other ranks that touch its bounding box. So a rank
/// sees every facet around each of its own points, and all ranks reach the same verdict there.
struct Skin {
  Buffer<MergeCandidate> candidates;
  Buffer<Facet> facets;
  Buffer<Index> facetCandidates;
  Index ownCandidateCount = 0;
  Index ownFacetCount = 0;
  /// Whether two of this rank's cells were seen to have the same points.
  bool hasRepeatedCells = false;

  SkinView Read() const {
    return {candidates.Read(), facets.Read(), facetCandidates.Read(), ownCandidateCount, ownFacetCount};
  }
};

/// Collective.
Skin ExtractSkin(const MeshView& mesh, const BlockLabelsView& labels, const Neighbourhood& neighbourhood,
                 double tolerance);

} // namespace gyre::GYRE_BACKEND
