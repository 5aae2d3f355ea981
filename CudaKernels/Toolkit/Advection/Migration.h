#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/ParticleState.h"

namespace gyre::GYRE_BACKEND {

/// Locates the particles that seek a cell, and sends each waiting particle to the rank that it needs. Returns
/// the particles that this rank now holds, those under way among them. Collective.
Buffer<ParticleState> MigrateParticles(const MeshLocator& meshLocator, Buffer<ParticleState> particles);

} // namespace gyre::GYRE_BACKEND
