#pragma once

#include "Runtime/Data/Dataset.h"

namespace gyre {

/// Gives a grid its polyhedra as ParaView keeps them from 5.13 on: a list of face ids for each cell, and of
/// point ids for each face. It takes the one stream of Gyre's own results, so it checks nothing.
void PutFaceLists(const HostArray& starts, const HostArray& stream, Dataset& grid);

} // namespace gyre
