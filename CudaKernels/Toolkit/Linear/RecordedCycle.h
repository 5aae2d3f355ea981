#pragma once

#include "Toolkit/Linear/Multigrid.h"

namespace gyre::GYRE_BACKEND {

/// Whether a GPU takes longer to launch a cycle's kernels than to run them, and no other rank takes part.
bool IsWorthRecording(const Halo& layout);

/// Multigrid::MakeCycle() as one LaunchGraph. It has vectors of its own, so one graph serves all solves.
LinearMap RecordCycle(const Multigrid& multigrid, Index size);

} // namespace gyre::GYRE_BACKEND
