#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Toolkit/Advection/ParticleState.h"

namespace gyre::GYRE_BACKEND {

/// Answers the probes of the travellers that seek, and sends each that waits to the rank that it needs.
/// Returns the travellers that are now this rank's. Collective.
Buffer<ParticleState> Route(const MeshLocator& meshLocator, Buffer<ParticleState> particles);

} // namespace gyre::GYRE_BACKEND
