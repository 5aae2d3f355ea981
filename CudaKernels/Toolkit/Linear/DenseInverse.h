#pragma once

#include "Toolkit/Linear/Sparse.h"

namespace gyre::GYRE_BACKEND {

/// A pivot or diagonal counts as zero below this fraction of the terms that it was summed from.
constexpr double kZeroPivotRatio = 1e-13;

/// A generalised inverse of a small symmetric semidefinite matrix. `scales` has the size of the terms that
/// each diagonal entry was summed from.
CsrMatrix InvertDense(const CsrMatrix& matrix, Span<const double> scales);

} // namespace gyre::GYRE_BACKEND
