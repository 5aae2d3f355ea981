#pragma once

#include "Toolkit/Walls/OuterFaces.h"
#include "Toolkit/Walls/WallGradient.h"

namespace gyre::GYRE_BACKEND {

/// For each patch, whether it slides in itself as a rigid body and drags the fluid along, as a lid or a shaft
/// does. A plane of symmetry does neither. `patches` has each outer face's, or kNone to leave it out.
/// Collective.
std::vector<bool> FindMovingWalls(const OuterFacesView& faces, Span<const WallFlow> flows,
                                  Span<const Index> patches, Index patchCount);

} // namespace gyre::GYRE_BACKEND
