#pragma once

#include "Toolkit/Surface/SurfaceShare.h"

namespace gyre::GYRE_BACKEND {

/// Orients each component consistently, and builds the half-edge structure. A closed component then faces
/// outward, and an open one as most of its area did. A non-orientable one keeps its triangles' orientations,
/// and is cut where they disagree.
ConnectedMesh ConnectOutward(Span<const Vec3> points, Span<Corners> triangles,
                             const SurfaceShare& share = {});

} // namespace gyre::GYRE_BACKEND
