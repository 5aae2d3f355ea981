#pragma once

#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Rounds the bottom of each groove into which an open piece advances, to a radius near dx. Its sides would
/// otherwise pass through each other, and an open piece has no inside from which to rebuild it. `sense` is -1
/// against the normals.
void RoundGrooves(const TriangleMeshView& mesh, double sense, double dx);

} // namespace gyre::GYRE_BACKEND
