#pragma once

#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {

/// Fills store.polyhedronFaces with checked, consistently wound faces, and turns prisms and point sets into
/// polyhedra. Throws Error for a broken face stream.
void LoadPolyhedra(const MeshInput& input, ListsView<Index> facesOfPointSets, CellStore& store);

} // namespace gyre::GYRE_BACKEND
