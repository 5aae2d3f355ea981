#pragma once

#include "Toolkit/Holes/NodeGraph.h"

namespace gyre::GYRE_BACKEND {

/// The neighbours that a vector is compared with: those of the NodeGraph, and in a grid the diagonal ones
/// too. That makes 8 in a plane and 18 in a solid.
struct Surroundings {
  /// It starts with the ghosts of the graph's layout, so a table for this one serves there too.
  Halo layout;
  Lists<Index> neighbours;
  Buffer<Vec3> positions;
  int dimension;
};

/// They stay with the mesh. Collective.
const Surroundings& SurroundingsOf(DeviceMesh& mesh, Location location);

} // namespace gyre::GYRE_BACKEND
