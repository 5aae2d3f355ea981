#pragma once

#include "Input/OpenFoam/Region.h"

namespace gyre::foam {

/// Reads these patches of one part with ParaView's reader, without fields, and with `withZones` its cell
/// zones. Their names start at "boundary" or "zones". Throws Error where one cannot be read.
std::vector<Block> ReadMissingBlocks(const Region& region, const fs::path& part, const Names& patches,
                                     bool withZones, BoundaryFindings& findings);

} // namespace gyre::foam
