#pragma once

#include "Runtime/Data/Array.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

/// Makes an array, which may be null, a part of a mesh's identity. It must outlive that.
void IdentifyArray(MeshIdentity& identity, MeshIdentity::Part part, const Array* array);

} // namespace gyre
