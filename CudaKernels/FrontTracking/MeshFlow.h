#pragma once

#include "FrontTracking/FrontMesh.h"
#include "Streamlines/Streamlines.h"

/// A front in a flow that is given on a mesh. Its riders end with labels that say where the flow last left
/// each point, or its parent. The last is not zero where the point has stopped.
namespace gyre::GYRE_BACKEND {

constexpr Index kMeshFlowColumns = 7;

/// Moves the points from `time` to the end of the interval, and returns how many lay outside the mesh. Those
/// that are where it left them start in the same cells, if `isSameMesh`. Collective.
Index FollowMeshFlow(FrontMesh& front, const Spell& spell, double time, bool crossesSeams, bool isSameMesh);

/// Notes where the points are, so that KeepInMesh() knows which have moved.
void MarkOrigins(FrontMesh& front);

/// Stops those that have moved out of the mesh at its boundary. Collective.
void KeepInMesh(FrontMesh& front, const LoadedFlow& flow);

} // namespace gyre::GYRE_BACKEND
