#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

inline bool HoldsFaces(const Array& array) {
  return array.place >= GYRE_FACE_STARTS && array.place <= GYRE_FACE_POINTS;
}

/// Describes the faces of the blocks' polyhedra, as a stream or as lists, as they are stored. The input must
/// have its cells already.
void MarshalFaces(const std::vector<Block>& blocks, MeshInput& input, MeshIdentity& identity);

} // namespace gyre
