#pragma once

#include "Runtime/Input/Boundary/BoundaryRequest.h"
#include "Runtime/Input/Boundary/BoundarySettings.h"
#include "Runtime/Input/FieldSelection.h"

namespace gyre::foam {

constexpr const char* kCasePathArray = "CasePath";

/// Follows the field array CasePath of each mesh that has one. Labels the mesh's patches with their types and
/// the field's conditions, adds those that were not loaded, and sets the input's frames and axisymmetry.
/// Warns of what it cannot use. Collective.
void ReadCases(std::vector<Block>& blocks, const FieldSelection& field, const BoundarySettings& settings,
               const BoundaryRequest& request, BoundaryInput& input, BoundaryFindings& findings);

/// The blocks that ReadCases() gave, with the conditions and the rows of a further field. Collective.
std::vector<Block> WithConditionsOf(const FieldSelection& field, std::vector<Block> blocks,
                                    BoundaryFindings& findings);

/// Whether the block came from OpenFOAM's reader.
bool IsOfCase(const Block& block);

} // namespace gyre::foam
