#pragma once

#include "Toolkit/Shapes/Text/Shapes.h"

class vtkDataObject;

namespace gyre {

/// The polygons of all blocks on all ranks; a volume gives its outer faces. `index` names it in errors.
/// Collective.
PolygonSoup GatherSurface(vtkDataObject* surface, int index);

} // namespace gyre
