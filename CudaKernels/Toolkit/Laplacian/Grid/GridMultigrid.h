#pragma once

#include "Toolkit/Laplacian/Conditions.h"
#include "Toolkit/Linear/Multigrid.h"

namespace gyre::GYRE_BACKEND {

/// Matrix-free geometric multigrid, for a Laplacian on one image or rectilinear grid.
std::unique_ptr<Multigrid> BuildGridMultigrid(const DiscreteLaplacian& laplacian,
                                              const ConditionsView& conditions);

} // namespace gyre::GYRE_BACKEND
