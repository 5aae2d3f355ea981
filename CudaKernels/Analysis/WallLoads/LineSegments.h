#pragma once

#include "Analysis/WallLoads/WallLoads.h"

namespace gyre {

/// Where a line crosses an edge of the wall.
struct LineEnd {
  double position[3];
  double shear[3];
  /// The same for both faces at the edge.
  std::uint64_t edge;
  /// A rank that both know of; wide so that there is no padding.
  std::int64_t home;
};

/// A line's way through one face.
struct LineSegment {
  LineEnd ends[2];
  /// Its length in faces.
  double span;
  /// A LineKind. Wide, so that there is no padding.
  std::int64_t kind;
};

/// Joins the segments into polylines that run with the shear, longest first, and drops those that span fewer
/// faces than `minimumLength`.
SeparationLines JoinSegments(const std::vector<LineSegment>& segments, double minimumLength);

/// The middle of each segment, as a vertex.
SeparationLines ListMidpoints(const std::vector<LineSegment>& segments);

} // namespace gyre
