#pragma once

#include "Linear/Multigrid.h"
#include "Poisson/Conditions.h"

namespace gyre::GYRE_BACKEND {

/// Red-black V-cycles with no matrix, for a network that is a box.
std::unique_ptr<Multigrid> BuildGridMultigrid(const Network& network, const ConditionsView& conditions);

} // namespace gyre::GYRE_BACKEND
