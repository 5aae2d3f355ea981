#pragma once

#include "Toolkit/Laplacian/Conditions.h"
#include "Toolkit/Linear/Multigrid.h"

namespace gyre::GYRE_BACKEND {

/// Red-black V-cycles with no matrix, for a network that is a box.
std::unique_ptr<Multigrid> BuildGridMultigrid(const DiscreteLaplacian& laplacian,
                                              const ConditionsView& conditions);

} // namespace gyre::GYRE_BACKEND
