#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"

namespace gyre::GYRE_BACKEND {

/// In a body of revolution, adds the azimuthal derivative to the gradients of a vector or a tensor, where no
/// coupling has given it. Collective.
void AddHoopTerms(DeviceMesh& mesh, const DeviceField& field, Location location, RealRows gradients);

} // namespace gyre::GYRE_BACKEND
