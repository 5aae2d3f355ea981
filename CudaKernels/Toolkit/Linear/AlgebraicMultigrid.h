#pragma once

#include "Toolkit/Linear/Multigrid.h"
#include "Toolkit/Linear/Sparse.h"

#include <memory>

namespace gyre::GYRE_BACKEND {

/// The layout must outlive the result. A row may be empty, and constants may be in the null space.
/// Collective.
std::unique_ptr<Multigrid> BuildAlgebraicMultigrid(CsrMatrix matrix, const Halo& layout);

} // namespace gyre::GYRE_BACKEND
