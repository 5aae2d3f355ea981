#pragma once

#include "Analysis/Streamlines/Streamlines.h"
#include "Toolkit/Advection/PathFragment.h"

/// Joins the fragments of lines on the host.
namespace gyre {

/// Fragments of lines, and the columns that hold their rows.
struct LineChunk {
  std::vector<PathFragment> fragments;
  std::vector<HostArray> columns;
};

/// Turns each line's number of points into TracedLines::firstRows. Lines of fewer than `minPoints` get no
/// rows.
std::vector<Index> FirstRowsOf(const std::vector<Index>& pointCounts, Index minPoints);

/// The columns of whole lines, from the chunks of all ranks. `layout` gives their types and widths.
/// Collective.
std::vector<HostArray> JoinChunks(const std::vector<LineChunk>& chunks, const std::vector<HostArray>& layout,
                                  const std::vector<Index>& firstRows);

} // namespace gyre
