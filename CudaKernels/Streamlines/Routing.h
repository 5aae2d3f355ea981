#pragma once

#include "Mesh/Terrain.h"
#include "Streamlines/Traveller.h"

namespace gyre::GYRE_BACKEND {

/// Answers the probes of the travellers that seek, and sends each that waits to the rank that it needs.
/// Returns the travellers that are now this rank's. Collective.
Buffer<Traveller> Route(const Terrain& terrain, Buffer<Traveller> travellers);

} // namespace gyre::GYRE_BACKEND
