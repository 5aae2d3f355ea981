#pragma once

#include "Runtime/Input/OpenFoam/Region.h"

namespace gyre::foam {

/// Reads these patches of one part through the front end's reader, without fields, and with `withZones` its
/// cell zones. Their names start at "boundary" or "zones". Throws Error where one cannot be read.
std::vector<Block> ReadMissingBlocks(const Region& region, const fs::path& part, const Names& patches,
                                     bool withZones, const CaseReader& read, BoundaryFindings& findings);

} // namespace gyre::foam
