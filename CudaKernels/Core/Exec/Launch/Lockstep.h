#pragma once

#include "Core/Exec/Backend.h"

/// Lets the calls of a ForEach() that share a GPU's warp act together. Every call that has not returned must
/// make each of these. On the CPU a call is alone.
namespace gyre::GYRE_BACKEND {

GYRE_FN int CountInLockstep(bool holds) {
#ifdef __CUDACC__
  return __popc(__ballot_sync(~0U, holds));
#else
  return holds ? 1 : 0;
#endif
}

GYRE_FN void RejoinLockstep() {
#ifdef __CUDACC__
  __syncwarp();
#endif
}

} // namespace gyre::GYRE_BACKEND
