#pragma once

#include "Core/TimeSteps.h"

#include <string>

namespace gyre {

/// Doubles a continuous input's samples until the filter's input array 0 is nearly linear between them, at a
/// few times in the span. That leaves the input at another time. Time steps stay as they are. Collective.
TimeSteps ResolveInTime(vtkAlgorithm* filter, int port, TimeSteps steps, double from, double to,
                        const std::string& maskName = {});

} // namespace gyre
