#pragma once

#include "Core/Exec/Ranks/GatherPlan.h"
#include "Core/Math/Box.h"
#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {

/// A place at which something may coincide with something else, on this rank or another.
struct MergeCandidate {
  Vec3 position;
  double reach;
  Address address;
};

/// How far apart two copies of a point of this cell may be. The tolerance is relative to the cell's shortest
/// edge; on top of it, copies may differ by four roundings of each coordinate.
GYRE_FN double ReachOf(const MeshView& mesh, const Cell& cell, double tolerance) {
  const double edge = ShortestEdge(mesh, cell);
  const double rounding = 8 * mesh.sourceRoundoff * (MaxAbs(mesh.Position(cell[0])) + edge);
  if (cell.Dimension() == 0) {
    return tolerance > 0 ? rounding : 0;
  }
  return tolerance > 0 ? Max(tolerance * edge, Min(0.01 * edge, rounding)) : 0;
}

/// Which ranks a site may concern, judged by their bounding boxes.
class Neighbourhood {
public:
  /// Collective.
  explicit Neighbourhood(const MeshView& mesh);

  /// Empty in a serial run.
  const std::vector<Box>& BoundsOfRanks() const { return boxes_; }
  /// The other ranks whose boxes come within reach of any of these sites.
  std::vector<int> RanksNear(const std::vector<MergeCandidate>& candidates) const;
  bool IsNear(int rank, const MergeCandidate& candidate) const {
    return boxes_[rank].Overlaps(Box::Around(candidate.position, candidate.reach));
  }

  /// This rank's sites, followed by those of other ranks that are near it. Collective.
  Buffer<MergeCandidate> WithForeign(Buffer<MergeCandidate> own) const;

private:
  std::vector<Box> boxes_;
};

/// For each query, the best target of any rank within its reach; no address where there is none. A query's
/// address is this rank and its own index. Without `ghostFlags` the nearest target is best; with them, one
/// that is no ghost. Ties go to the lowest address. Collective.
Buffer<Address> FindTwins(const Neighbourhood& neighbourhood, Buffer<MergeCandidate> queries,
                          Span<const Vec3> targets, Span<const std::uint8_t> ghostFlags = {});

} // namespace gyre::GYRE_BACKEND
