#pragma once

#include "Toolkit/Isosurface/WeldedLoops.h"

namespace gyre::GYRE_BACKEND {

/// At each point, hubs included, the mean normal of the loops around it on all ranks, weighted by their
/// areas. Collective.
Buffer<Vec3> FindVertexNormals(const ConformingView& nodes, Span<const Loop> loops,
                               const WeldedLoops& welded);

} // namespace gyre::GYRE_BACKEND
