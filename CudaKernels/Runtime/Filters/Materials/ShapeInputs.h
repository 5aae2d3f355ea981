#pragma once

#include "Runtime/Data/Dataset.h"
#include "Toolkit/Shapes/Text/Shapes.h"

namespace gyre {

/// The polygons of all blocks on all ranks; a volume gives its outer faces. `index` names it in errors.
/// Collective.
PolygonSoup GatherSurface(const Data& surface, int index);

} // namespace gyre
