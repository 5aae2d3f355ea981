#pragma once

#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Time/Snapshot.h"

namespace gyre::GYRE_BACKEND {

/// In the arbitrary Lagrangian-Eulerian form (Hirt, Amsden and Cook 1974): at a fixed position,
/// du/dt = rate - (w . grad) u, where w is the velocity of the mesh.
struct TimeDerivative {
  /// Following each point or cell. It is NaN where all the other steps have a hole.
  DeviceField rate;
  /// The velocity of each point, or of each cell's centroid. Empty if the mesh is at rest.
  Buffer<Vec3> meshVelocity;
};

/// Where some step has a hole, the nearest that has none gives a difference of first order. Collective.
TimeDerivative DifferentiateInTime(const DeviceMesh& mesh, Location location, const TimeStencil& stencil);

} // namespace gyre::GYRE_BACKEND
