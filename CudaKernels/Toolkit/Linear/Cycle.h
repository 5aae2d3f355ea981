#pragma once

#include "Core/Exec/Backend.h"

// Goes before a GYRE_HOST_FN template that calls host code in some instantiations and device code in others.
#ifdef __CUDACC__
#define GYRE_HOST_OR_DEVICE_CALLS _Pragma("nv_exec_check_disable")
#else
#define GYRE_HOST_OR_DEVICE_CALLS
#endif

namespace gyre::GYRE_BACKEND {

/// One multigrid cycle (Trottenberg, Oosterlee and Schueller 2001). It is a V-cycle, or a W-cycle where the
/// hierarchy asks for a second visit to a level. It is a loop rather than a recursion because it also runs
/// inside a kernel, where recursion would need a stack of unknown size.
GYRE_HOST_OR_DEVICE_CALLS
template <class Hierarchy>
GYRE_HOST_FN void RunCycle(Hierarchy& hierarchy, int finest, int coarsest) {
  int level = finest;
  do {
    for (; level < coarsest; ++level) {
      hierarchy.PreSmooth(level);
      hierarchy.RestrictResidual(level);
    }
    hierarchy.SolveCoarsest(level);
    while (level > finest && !hierarchy.NeedsAnotherVisit(level)) {
      --level;
      hierarchy.ProlongCorrection(level);
      hierarchy.PostSmooth(level);
    }
  } while (level > finest);
}

} // namespace gyre::GYRE_BACKEND
