#pragma once

#include "Runtime/Input/Blocks.h"
#include "Toolkit/Shapes/Text/Shapes.h"

namespace gyre {

/// The 2D cells of this rank's blocks, or the outer faces of their solids, as triangles. It asks no other
/// rank, and leaves ghost cells out. Throws Error for a broken cell.
PolygonSoup TriangulateBlocks(std::vector<Block> blocks);

} // namespace gyre
