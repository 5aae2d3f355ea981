#pragma once

#include "Input/OpenFoam/Region.h"

namespace gyre::foam {

struct MrfZone {
  /// Empty for all cells.
  std::string cellZone;
  RotatingFrame frame;
  /// Their names, groups or patterns are its keys.
  Entry nonRotatingPatches;
};

/// The active zones of the region's MRFProperties. Throws Error for one whose motion is not plain numbers.
std::vector<MrfZone> ReadMrfZones(const Region& region, BoundaryFindings& findings);

} // namespace gyre::foam
