#pragma once

#include "Mesh/Cells/CellFrames.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Locate/Locator.h"

namespace gyre::GYRE_BACKEND {

/// A located point, and the rank that has its cell.
struct FoundOnRank {
  Found found;
  std::int64_t rank = kNone;
};

/// A mesh of two or three dimensions, ready for finding points, walking and interpolating. The tables behind
/// it stay with the mesh, so making one is cheap from the second time on.
class MeshLocator {
public:
  /// Collective.
  explicit MeshLocator(DeviceMesh& mesh);

  const Locator& Locate() const { return locator_; }

  bool WalksOnSurface() const { return !locator_.indexesDirectly && locator_.solids.mesh.dimension == 2; }

  /// Calls use(walker) with the fastest walker for this rank's cells. Walk.h describes them.
  template <class Use>
  void WithWalker(const Use& use) const {
    const SolidWalker<false>& solids = locator_.solids;
    if (locator_.indexesDirectly) {
      use(locator_.grids);
    } else if (WalksOnSurface()) {
      use(locator_.surfaces);
    } else if (hasOnlyTetrahedra_) {
      use(SolidWalker<true>{{{solids.mesh, solids.faceNeighbours, {}, {}, nullptr}}});
    } else {
      use(solids);
    }
  }

  const BoundaryModel& Boundaries() const { return boundaries_; }
  /// The bounds of all ranks' cells.
  const Box& Bounds() const { return bounds_; }
  /// The padded bounds of each rank's cells; and those of the other ranks, on the device.
  const std::vector<Box>& BoundsOfRanks() const { return boundsOfRanks_; }
  Span<const Box> ForeignBounds() const { return foreignBounds_.Read(); }

  /// Asks every rank that a probe may concern, and keeps the best answer. Collective.
  std::vector<FoundOnRank> FindOnAllRanks(const std::vector<Probe>& probes) const;

private:
  const CellKinds& kinds_;
  const BoundaryModel& boundaries_;
  /// False for high-order tetrahedra.
  bool hasOnlyTetrahedra_;
  Locator locator_;
  Box bounds_;
  std::vector<Box> boundsOfRanks_;
  Buffer<Box> foreignBounds_;
};

/// Interpolates a point field at a position in the cursor's cell.
template <class Walker, class Field>
GYRE_FN auto Interpolate(const Walker& walker, const typename Walker::Cursor& cursor, const Vec3& point,
                         const Field& field) {
  std::decay_t<decltype(field[0])> sum{};
  walker.ForEachWeight(cursor, point, [&](Index p, double weight) { sum += field[p] * weight; });
  return sum;
}

} // namespace gyre::GYRE_BACKEND
