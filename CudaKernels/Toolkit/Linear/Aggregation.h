#pragma once

#include "Toolkit/Linear/Sparse.h"

namespace gyre::GYRE_BACKEND {

/// The prolongation of smoothed aggregation. No aggregate crosses ranks, but the smoothing does. `coarse`
/// becomes the layout of the columns, which is still to be connected. Collective.
CsrMatrix SmoothedProlongation(const CsrView& matrix, const Halo& fine, Halo& coarse);

} // namespace gyre::GYRE_BACKEND
