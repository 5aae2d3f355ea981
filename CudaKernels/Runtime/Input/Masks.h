#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/Policy/PropertyValues.h"

namespace gyre {

constexpr const char* kValidMaskArray = "ValidMask";

/// The properties ValidMask and InvertMask.
struct MaskChoice {
  ArrayChoice array;
  bool inverts = false;
};

/// Makes a mask and NaN the same thing: where the mask is not above zero, the blocks' real arrays read as NaN
/// from now on, and so does the field of this name, whatever its type. Throws Error if the choice names an
/// array that is missing. Collective.
void ApplyMask(const MaskChoice& choice, const std::string& fieldName, std::vector<Block>& blocks);

} // namespace gyre
