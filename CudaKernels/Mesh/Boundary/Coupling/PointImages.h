#pragma once

#include "Mesh/Boundary/Coupling/Couplings.h"
#include "Mesh/Topology/Seams.h"

namespace gyre::GYRE_BACKEND {

/// Beyond a coupling lies a copy of the mesh. A point's images are the points of all such copies that lie
/// where it does: its orbit under the couplings' transforms.
struct PointImages {
  /// The points that have images, ascending.
  Buffer<Index> points;
  /// Where each point's images start. The first image is the point itself.
  Buffer<Index> offsets;
  /// For each image: the point that it is a copy of, and which of `transforms` makes it.
  Buffer<Address> addresses;
  GatherPlan sources;
  Buffer<Index> transformOfImage;
  Buffer<Rigid> transforms;
  /// For each point: its group, or after all groups its place in `points`, or kNone. Empty without `points`.
  Buffer<Index> slotOfPoint;
  /// Whether any rank has images.
  bool exist = false;
};

/// Collective.
PointImages FindPointImages(const MeshView& mesh, const Neighbourhood& neighbourhood, const SkinView& skin,
                            const BoundaryModel& model, const PointGroups& groups);

} // namespace gyre::GYRE_BACKEND
