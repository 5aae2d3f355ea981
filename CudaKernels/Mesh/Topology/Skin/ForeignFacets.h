#pragma once

#include "Mesh/Topology/Skin/Skin.h"

namespace gyre::GYRE_BACKEND {

/// Appends the facets of other ranks that touch this rank's box. Collective.
void AddForeignFacets(Skin& skin, const Neighbourhood& neighbourhood);

} // namespace gyre::GYRE_BACKEND
