#pragma once

#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {

/// ParaView's OpenFOAM reader, up to 5.12, splits a polyhedron into pyramids and tetrahedra about a new
/// point, the hub. The pieces repeat their parent's values, which ruins any derivative.
///
/// Returns, for each listed cell, the first piece of the polyhedron that it is part of, or kNone. Empty where
/// there are no pieces.
Buffer<Index> FindSplitPolyhedra(const CellStore& store);

/// Makes each first piece the whole polyhedron again, with its own faces, and the other pieces copies of it.
void RegroupPolyhedra(CellStore& store, Span<const Index> parentOfCell);

} // namespace gyre::GYRE_BACKEND
