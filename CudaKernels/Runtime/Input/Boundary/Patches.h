#pragma once

#include "Runtime/Input/Boundary/BoundaryRequest.h"
#include "Runtime/Input/MeshWork.h"

namespace gyre {

/// Says what each block's patch is: as the user set it, or else as the input's case has it. Adds the blocks
/// that the case has and the input lacks, and gives the field, which may have no name, its conditions.
/// Collective.
BoundaryInput DescribeBoundaries(std::vector<Block>& blocks, FieldSelection& field,
                                 const BoundaryRequest& request, BoundaryFindings& findings);

/// A field that was computed from a case need not have its symmetries: a coordinate is not periodic, and a
/// component may change its sign in a mirror. Makes true boundaries of the case's periodic patches and
/// symmetry planes that the work's field does not fit, and returns whether there were any. Collective.
bool UncoupleWhereFieldDiffers(MeshWork& work);

/// A further field on a work's blocks.
struct FieldOnBlocks {
  std::vector<Block> blocks;
  FieldSelection field;

  /// It lasts as long as this.
  FieldInput Marshal() const { return MarshalField(field, blocks); }
};

/// Gives the field its own conditions. Collective.
FieldOnBlocks AddConditionsOf(FieldSelection field, const MeshWork& work, BoundaryFindings& findings);

} // namespace gyre
