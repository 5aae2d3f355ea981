#pragma once

#include "Mesh/MeshInput.h"

namespace gyre {

/// The one shape of all listed cells, where it is plain and their offsets are sound; otherwise Shape::Empty.
/// Such cells need neither their types nor their offsets on a device.
Shape UniformShapeOf(const MeshInput& input);

} // namespace gyre
