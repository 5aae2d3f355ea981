#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// Blanked cells have no results, and nor have the points that only they or covered cells use. Zeros there
/// would spoil an array's range and whatever averages it. So each shows the result of the mesh where it lies,
/// as under a finer level, or else of a neighbour, or else of the mesh's first cell or point.
///
/// Apply them after DeviceMesh::CopiesAt(). They stay with the mesh. Collective.
const Copies& StandInsAt(DeviceMesh& mesh, Location location);

} // namespace gyre::GYRE_BACKEND
