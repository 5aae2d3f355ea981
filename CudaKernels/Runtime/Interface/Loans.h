#pragma once

#include "Runtime/Data/Array.h"

/// Result memory that a front end's arrays point into. VTK's callback for freeing an array gets only the
/// address of its values, so the loans are looked up by that.
namespace gyre {

void Lend(const Array& array);
/// Returns false where the values are not lent.
bool LendAgain(const void* values);
void EndLoan(const void* values);

} // namespace gyre
