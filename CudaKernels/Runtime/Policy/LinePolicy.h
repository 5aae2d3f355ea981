#pragma once

#include "Analysis/Streamlines/Particles.h"
#include "Properties/LineFilter.h"
#include "Properties/StreamTracer.h"

namespace gyre {

/// Throws Error for step lengths that contradict each other.
TraceOptions OptionsFrom(const LineFilterProperties& given);

/// Each rank passes its own seeds, and gets an even share of all lines. With both directions, all forward
/// lines come first. Collective.
SeededLines TraceStreamlines(const LoadedFlow& flow, const std::vector<Seed>& seeds,
                             const StreamTracerProperties& given, TraceOptions options);

/// Warns of seeds that lie outside, and says why there is no line at all. Collective.
void ExplainMissingLines(std::int64_t seeds, std::int64_t outsideHere, bool hasLinesHere);

} // namespace gyre
