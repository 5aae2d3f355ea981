#pragma once

#include "Runtime/Input/OpenFoam/MrfZones.h"
#include "Runtime/Input/OpenFoam/PatchFields.h"

namespace gyre::foam {

/// A region's patches and zones as blocks: those of the input, and those that it lacks.
struct RegionBoundary {
  Region region;
  const Block* mesh;
  /// Copies of the input's, then the added ones.
  std::vector<Block> blocks;
  bool hasWedges = false;
  bool hasConditions = false;
};

/// Labels each patch with its kind. Throws Error for a file that cannot be read.
RegionBoundary ReadRegionBoundary(Region region, const Block& mesh, const std::vector<Block>& inputBlocks,
                                  bool wantsAllPatches, bool wantsZones, const CaseReader& read,
                                  BoundaryFindings& findings);

/// Gives the patches the field's conditions and rows. Throws Error where the case has another field of its
/// name.
void AddConditions(RegionBoundary& boundary, const FieldSelection& field, const std::vector<MrfZone>& zones,
                   BoundaryFindings& findings);

} // namespace gyre::foam
