#pragma once

#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {

/// Sends all core points that may end up in one core to the same rank. That is one of `owners` ranks, of
/// which the first is rank 0. Collective.
Buffer<CorePoint> SendToOwners(Buffer<CorePoint> own, int owners);

} // namespace gyre::GYRE_BACKEND
