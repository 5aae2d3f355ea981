#pragma once

#include "Runtime/Input/Boundary/BoundaryRequest.h"
#include "Runtime/Input/MeshWork.h"

namespace gyre::foam {

/// The sum of the solver's own fluxes over a patch.
struct PatchFlux {
  double sum = 0;
  /// Whether `sum` is that of volume, and whether it is that of mass. Neither holds where the case has no
  /// fluxes.
  bool isVolume = false;
  bool isMass = false;
};

/// For each patch, from the file phi at the input's time. Collective.
std::vector<PatchFlux> ReadPatchFluxes(const MeshWork& work, BoundaryFindings& findings);

} // namespace gyre::foam
