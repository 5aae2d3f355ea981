#pragma once

#include "Toolkit/Surface/Soup.h"
#include "Toolkit/Surface/SurfaceShare.h"

namespace gyre::GYRE_BACKEND {

/// Turns the OwnSoup() of each rank into that part of GatherSoup()'s which lies within some rings of
/// triangles around its given points. The points are numbered anew, and keep their order. Collective.
SurfaceShare AddGhostRings(Soup& soup, int rings);

} // namespace gyre::GYRE_BACKEND
