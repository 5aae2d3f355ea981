#pragma once

#include "Runtime/Data/Array.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

/// Makes an array, which may be null, a part of a mesh's identity. It must outlive that.
std::shared_ptr<ArrayHash> IdentifyArray(MeshIdentity& identity, MeshIdentity::Part part, const Array* array);

/// AppendIds(), for an array of the topology, which it identifies too.
void AppendIdentifiedIds(MeshIdentity& identity, HostColumn<Index>& column, const Array& array,
                         std::size_t rows, std::size_t bound, Index base);

} // namespace gyre
