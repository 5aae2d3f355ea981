#pragma once

#include "Toolkit/Laplacian/SolveOptions.h"

namespace gyre {

/// Warns if the solve for this array missed the tolerance, or its mesh is unfit.
void WarnOfTrouble(const SolveReport& report, const SolveOptions& options, const char* array);

/// Warns if much of the source had to be removed to meet the compatibility condition.
void WarnOfImbalance(const SolveReport& report);

} // namespace gyre
