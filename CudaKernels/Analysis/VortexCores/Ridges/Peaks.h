#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Non-maximum suppression for the peaks of swirl on a sheet. A flat top may have several, and only the
/// strongest is the vortex's centre.
Buffer<CorePoint> KeepDistinctPeaks(Span<const CorePoint> peaks);

} // namespace gyre::GYRE_BACKEND
