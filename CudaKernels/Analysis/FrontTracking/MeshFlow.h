#pragma once

#include "Toolkit/Advection/Flow.h"
#include "Toolkit/Fronts/FrontMesh.h"

/// Advects a front in a flow that is given on a mesh. The front's point attributes end with labels that say
/// where the flow last left each point, or its parent. The last label is not zero where the point has
/// stopped.
namespace gyre::GYRE_BACKEND {

constexpr Index kMeshFlowColumns = 7;

struct MoveOptions {
  bool crossesSeams;
  /// Whether the flow's mesh is that of the last move, so that points which have not moved since keep their
  /// cells.
  bool isSameMesh;
  bool hasBoundary;
  /// Chooses the triangles at which the flux is sampled.
  std::uint64_t seed;
};

struct MoveReport {
  /// False, on all ranks, where some point ran out of steps on the way. The move must then be taken back.
  bool isFinished;
  /// How many points lay outside the mesh.
  Index outside;
  /// The volume that the flow carried out through the closed components.
  double volume;
};

/// Advects the points from `time` to the end of the interval. The front must be compact. Collective.
MoveReport AdvectFront(FrontMesh& front, const FlowInterval& flowInterval, double time,
                       const MoveOptions& options);

/// The largest component of the velocity.
double MaxSpeedIn(const FlowInterval& flowInterval);

/// Notes where the points are, so that KeepInMesh() knows which have moved.
void MarkOrigins(FrontMesh& front);

/// Stops the points that have moved out of the flow's mesh at its boundary. Collective.
void KeepInMesh(FrontMesh& front, const LoadedFlow& flow);

} // namespace gyre::GYRE_BACKEND
