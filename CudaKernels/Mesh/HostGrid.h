#pragma once

#include "Core/Exec/Memory/HostMemory.h"

namespace gyre {

/// An unstructured grid as a result. Ids are 64-bit, as ParaView's readers give them.
struct HostGrid {
  HostArray points;
  /// Shape codes.
  HostArray shapes;
  HostArray offsets;
  HostArray connectivity;
  /// The faces of polyhedra, laid out as in MeshInput.
  HostArray faceStarts;
  HostArray faceStream;
};

} // namespace gyre
