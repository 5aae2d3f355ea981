#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

/// Describes numbered blocks as one mesh. It reads no bulk data: that happens during the upload, if there is
/// one. The blocks must outlive the result. Throws Error where arrays are too short for their block.
MeshDescription MarshalMesh(const std::vector<Block>& blocks, const MeshOptions& options,
                            BoundaryInput boundaries = {});

} // namespace gyre
