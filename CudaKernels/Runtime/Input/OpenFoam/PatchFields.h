#pragma once

#include "Runtime/Input/FieldSelection.h"
#include "Runtime/Input/OpenFoam/Region.h"

namespace gyre::foam {

/// What a field's file says of one patch in one part.
struct PatchField {
  BoundaryCondition condition = BoundaryCondition::Unknown;
  /// Values or normal derivatives, in VTK's order of components: one tuple, or one a face. Empty is zero.
  std::vector<double> numbers;
};

/// `file` is a field's, and `patch` an entry of polyMesh/boundary. Throws Error for lists of the wrong
/// length.
PatchField ReadPatchField(const Entry& file, const Entry& patch, int width);

/// Whether the field has a jump across this cyclic patch, as at a fan. Only one side of a pair says so.
bool HasJump(const Entry& file, const Entry& patch);

/// Whether a field's dimensions include a mass, as a pressure's do unless it is kinematic.
bool HasMass(const Entry& file);

/// The file of this name in each part, at the time whose values the mesh has; none where the case has no such
/// field. That time becomes the region's only one. Throws Error where the case has the field with other
/// values.
std::vector<const Entry*> ReadFieldFiles(Region& region, const Block& mesh, const FieldSelection& field,
                                         BoundaryFindings& findings);

} // namespace gyre::foam
