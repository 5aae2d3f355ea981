#pragma once

#include <string>

class vtkAlgorithm;

namespace gyre {

/// A seed source runs before the filter does, and would take the machine's memory for an absurd request. So
/// from RequestUpdateExtent(), this asks such a source for next to nothing, and returns why. Otherwise it
/// returns nothing.
std::string HoldBackInfeasibleSeeds(vtkAlgorithm* filter, int port);

} // namespace gyre
