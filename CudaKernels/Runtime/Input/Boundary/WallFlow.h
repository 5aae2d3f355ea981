#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Runtime/Input/MeshWork.h"

#include <optional>

namespace gyre {

/// The walls of a 3D mesh as blocks of their own, with the vectors beside them as cell data. Nothing where no
/// rank has any. Collective.
std::optional<MeshWork> ExtractWallFlow(const MeshWork& work, bool isRelative);

/// Moves each seed to the nearest place on any rank's blocks. Collective.
void MoveOntoWalls(const std::vector<Block>& walls, std::vector<Seed>& seeds);

} // namespace gyre
