#pragma once

#include "Toolkit/Advection/Flow.h"
#include "Toolkit/Fronts/FrontMesh.h"

/// A front in a flow that is given on a mesh. Its riders end with labels that say where the flow last left
/// each point, or its parent. The last is not zero where the point has stopped.
namespace gyre::GYRE_BACKEND {

constexpr Index kMeshFlowColumns = 7;

struct MoveOptions {
  bool crossesSeams;
  /// Whether the points that are where the flow left them may start in the same cells.
  bool isSameMesh;
  bool hasRim;
  /// Chooses the triangles at which the flux is sampled.
  std::uint64_t seed;
};

struct MoveReport {
  /// False, on all ranks, where some point ran out of steps on the way. The move must then be taken back.
  bool isFinished;
  /// The points that lay outside the mesh.
  Index outside;
  /// That passed out through the closed pieces.
  double volume;
};

/// Moves the points from `time` to the end of the interval. The mesh may have no gaps. Collective.
MoveReport FollowMeshFlow(FrontMesh& front, const FlowInterval& flowInterval, double time,
                          const MoveOptions& options);

/// The largest component of the velocity.
double TopSpeedIn(const FlowInterval& flowInterval);

/// Notes where the points are, so that KeepInMesh() knows which have moved.
void MarkOrigins(FrontMesh& front);

/// Stops those that have moved out of the mesh at its boundary. Collective.
void KeepInMesh(FrontMesh& front, const LoadedFlow& flow);

} // namespace gyre::GYRE_BACKEND
