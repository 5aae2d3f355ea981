#pragma once

#include "Runtime/Input/OpenFoam/Region.h"

namespace gyre::foam {

struct MrfZone {
  /// The name of the cell zone; empty for all cells.
  std::string cellZone;
  RotatingFrame frame;
  /// Its keys are the patches' names, groups or patterns.
  Entry nonRotatingPatches;
};

/// The active zones of the region's MRFProperties. Throws Error for one whose motion is not plain numbers.
std::vector<MrfZone> ReadMrfZones(const Region& region, BoundaryFindings& findings);

} // namespace gyre::foam
