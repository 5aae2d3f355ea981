#pragma once

#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {

/// Gives the polyhedra with many faces their LargePolyhedron. The cells and points must have their last
/// numbers.
void IndexLargePolyhedra(CellStore& store);

} // namespace gyre::GYRE_BACKEND
