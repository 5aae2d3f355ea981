#pragma once

#include "Input/Mesh/Blocks.h"
#include "Mesh/MeshInput.h"

namespace gyre {

/// Describes the faces of the blocks' polyhedra, in the layout in which this VTK stores them. The input must
/// have its cells already.
void MarshalFaces(const std::vector<Block>& blocks, MeshInput& input);

} // namespace gyre
