#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/ParticleState.h"

namespace gyre::GYRE_BACKEND {

/// Locates the particles that seek a cell, and sends each waiting particle to the rank that it needs. It
/// calls `advance` with those that stay while the others travel, and then with the arrivals. Returns the
/// particles that this rank now holds. Collective, which `advance` may not be.
Buffer<ParticleState> MigrateParticles(const MeshLocator& meshLocator, Buffer<ParticleState> particles,
                                       const std::function<void(Span<ParticleState>)>& advance);

} // namespace gyre::GYRE_BACKEND
