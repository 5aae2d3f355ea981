#pragma once

#include "Runtime/Input/Blocks.h"

/// The tree of blocks that ParaView's OpenFOAM reader makes: under each region internalMesh, boundary/<patch>
/// and zones/<kind>/<zone>.
namespace gyre::foam {

bool IsInternalMesh(const Block& block);

/// The names of the blocks that hold a region's mesh.
Names RegionPathOf(const Block& mesh);

bool IsPatchOfRegion(const Block& block, const Block& mesh);
bool IsZoneOfRegion(const Block& block, const Block& mesh);

inline bool IsPartOfRegion(const Block& block, const Block& mesh) {
  return IsPatchOfRegion(block, mesh) || IsZoneOfRegion(block, mesh);
}

} // namespace gyre::foam
