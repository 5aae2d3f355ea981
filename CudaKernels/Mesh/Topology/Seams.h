#pragma once

#include "Core/Exec/Ranks/GatherPlan.h"
#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

struct SkinView;
struct SkinMatchView;

/// Points that are one point of the undivided mesh. They keep their own ids, so grids stay implicit, and a
/// seam between blocks is handled just as one between ranks. PointSums.h is the usual way to use them.
struct PointGroups {
  /// kNone for a point that is alone. Empty when all are.
  Buffer<Index> groupOfPoint;
  /// Where each group starts in `addresses`, which has the same order on every rank.
  Buffer<Index> memberOffsets;
  Buffer<Address> addresses;
  /// Reads at those addresses.
  GatherPlan members;
  /// 1 for a point that both sides of a wall share, so that nothing may be carried through it. May be empty.
  Buffer<std::uint8_t> twoSided;

  Index Count() const { return std::max(memberOffsets.Count() - 1, 0); }
};

/// `kinds` has one for each patch. Collective.
PointGroups GroupPoints(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match,
                        Span<const BoundaryKind> kinds, bool merge);

/// Only the groups that these cells have a point in, for sums that no other cell reads. Collective.
PointGroups GroupsOfCells(const MeshView& mesh, const PointGroups& groups, Span<const Index> cells);

} // namespace gyre::GYRE_BACKEND
