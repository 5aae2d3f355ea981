#pragma once

#include "Runtime/Data/Dataset.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

/// The points of all blocks in turn, which become the identity's geometry. Both refer to the data's arrays.
/// `name` is that of the input, for errors.
HostColumn<double> ListPoints(const Data& data, const char* name, MeshIdentity& identity);

} // namespace gyre
