#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// One id for all copies of a point on a seam. A node is a rank's own id for it, and a name is the
/// Address::Key() by which all ranks know it.
struct WeldedPointsView {
  Span<const Index> groupOfPoint;
  Span<const Index> nodeOfGroup;
  Span<const std::uint64_t> nameOfGroup;
  Index rank;

  GYRE_FN Index GroupOf(Index p) const { return p < groupOfPoint.Count() ? groupOfPoint[p] : kNone; }
  GYRE_FN Index NodeOf(Index p) const { return GroupOf(p) == kNone ? p : nodeOfGroup[GroupOf(p)]; }
  GYRE_FN std::uint64_t NameOf(Index p) const {
    return GroupOf(p) == kNone ? Address{rank, p}.Key() : nameOfGroup[GroupOf(p)];
  }
};

struct WeldedPoints {
  Span<const Index> groupOfPoint;
  Buffer<Index> nodeOfGroup;
  Buffer<std::uint64_t> nameOfGroup;

  WeldedPointsView Read() const {
    return {groupOfPoint, nodeOfGroup.Read(), nameOfGroup.Read(), Ranks().Rank()};
  }
};

/// Collective.
WeldedPoints WeldPoints(const DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
