#pragma once

#include "Input/Mesh/Blocks.h"
#include "Input/Mesh/MeshIdentity.h"
#include "Mesh/MeshInput.h"

namespace gyre {

struct MarshalledMesh {
  MeshInput input;
  MeshOptions options;
  MeshIdentity identity;
  /// Completes `input`. Faces may need converting, which a mesh that is cached should not pay for.
  std::function<void(MeshInput&)> addFaces;
};

/// Describes numbered blocks as one mesh. It reads no bulk data: that happens during the upload, if there is
/// one. The blocks must outlive the result. Throws Error where arrays are too short for their block.
MarshalledMesh MarshalMesh(const std::vector<Block>& blocks, const MeshOptions& options,
                           BoundaryInput boundaries = {});

} // namespace gyre
