#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Properties/LineFilter.h"
#include "Properties/StreamTracer.h"

namespace gyre {

/// This rank's even share of some numbered work.
struct Share {
  explicit Share(std::size_t total);

  std::size_t first;
  std::size_t last;
};

/// Throws Error for step lengths that contradict each other.
TraceOptions OptionsFrom(const LineFilterProperties& given);

/// All ranks pass all seeds, and each gets the lines of its share. With both directions, all forward lines
/// come first. Collective.
SeededLines TraceStreamlines(const LoadedFlow& flow, const std::vector<Seed>& seeds,
                             const StreamTracerProperties& given, TraceOptions options);

/// Warns of seeds that lie outside, and says why there is no line at all. Collective.
void ExplainMissingLines(std::int64_t seeds, std::int64_t outsideHere, bool hasLinesHere);

} // namespace gyre
