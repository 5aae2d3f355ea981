#pragma once

#include "Analysis/Streamlines/Streamlines.h"
#include "Toolkit/Advection/Stretch.h"

/// Lines in pieces, and their joining on the host.
namespace gyre {

struct Part {
  std::vector<Stretch> stretches;
  std::vector<HostArray> columns;
};

/// Turns each line's number of points into TracedLines::firstRows. Lines of fewer than `least` get no rows.
std::vector<Index> FirstRowsOf(const std::vector<Index>& pointCounts, Index least);

/// Columns of whole lines, from the parts of all ranks. `layout` gives their types and widths. Collective.
std::vector<HostArray> JoinParts(const std::vector<Part>& parts, const std::vector<HostArray>& layout,
                                 const std::vector<Index>& firstRows);

} // namespace gyre
