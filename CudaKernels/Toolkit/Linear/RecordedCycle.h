#pragma once

#include "Core/Exec/Launch/LaunchGraph.h"
#include "Toolkit/Linear/Multigrid.h"

namespace gyre::GYRE_BACKEND {

/// Whether a GPU takes longer to launch a cycle's kernels than to run them, and no other rank takes part.
bool IsWorthRecording(const Halo& layout);

/// Multigrid::MakeCycle() as one launch of the graph, which must outlive it. It has vectors of its own, so
/// that the graph's arguments never change.
LinearMap RecordCycle(const Multigrid& multigrid, Index size, LaunchGraph& graph);

} // namespace gyre::GYRE_BACKEND
