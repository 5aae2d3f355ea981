#pragma once

#include "Toolkit/Surface/Curvature.h"

namespace gyre::GYRE_BACKEND {

/// Replaces the curvatures that are dominated by noise in the points, as on an isosurface, by fits over wider
/// windows. The windows double for as long as the change from one to the next falls as noise does, and the
/// one that changes least is taken: the quasi-optimality criterion (Tikhonov and Glasko 1965). The points
/// around decide by a majority of their area, so a crease or a small bump does not pass for noise.
void Denoise(const TriangleMeshView& mesh, const SurfaceShare& share, Span<const PointFrame> frames,
             Span<Curvature> curvatures);

} // namespace gyre::GYRE_BACKEND
