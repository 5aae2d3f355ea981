#pragma once

#include "Mesh/Boundary/Coupling/Mortars.h"

namespace gyre::GYRE_BACKEND {

/// Cells that overlap: halos without ghost flags, refinement levels that are not blanked, and overset grids.
/// All of this is collective.

/// Where meshes overlap, some of the skin of one lies inside the other, or on its skin. So only the skin is
/// examined, and that only where it has several parts.
bool MayOverlap(const MeshView& mesh, const Neighbourhood& neighbourhood, const Skin& skin,
                const SkinMatch& match, const Mortars& mortars);

/// For each cell that cells of higher precedence cover wholly, the one that contains its centre; otherwise no
/// address. The cells that remain overlap by less than a cell.
Buffer<Address> FindCoveredCells(const MeshView& mesh, const Neighbourhood& neighbourhood);

/// Gives a donor to each open face, or rest of one, that lies inside another cell.
void AddFringes(const MeshView& mesh, const Neighbourhood& neighbourhood, Mortars& mortars);

} // namespace gyre::GYRE_BACKEND
