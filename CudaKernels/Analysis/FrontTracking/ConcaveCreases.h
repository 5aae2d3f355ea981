#pragma once

#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Rounds each concave crease into which an open component advances to a radius near dx, by Laplacian
/// smoothing. Its two sides would otherwise cross in a swallowtail, and an open component has no inside from
/// which to rebuild it. `sense` is -1 where the front moves against its normals.
void RoundConcaveCreases(const TriangleMeshView& mesh, double sense, double dx);

} // namespace gyre::GYRE_BACKEND
