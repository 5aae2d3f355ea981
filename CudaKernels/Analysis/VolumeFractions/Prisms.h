#pragma once

#include "Analysis/VolumeFractions/MomentSums.h"

namespace gyre::GYRE_BACKEND {

/// Integrates the mixed cells that one sheet of one surface passes, as it does most cells where the surface
/// is smooth. Returns the other mixed cells.
Buffer<Index> IntegrateByPrisms(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                                MomentSums sums);

} // namespace gyre::GYRE_BACKEND
