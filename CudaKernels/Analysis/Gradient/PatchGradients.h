#pragma once

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// For cell data, replaces the gradients that wall patches have copied from the mesh by those on the wall.
/// Collective.
void PutWallGradients(DeviceMesh& mesh, const DeviceField& field, const GradientScheme& scheme,
                      RealRows gradients);

} // namespace gyre::GYRE_BACKEND
