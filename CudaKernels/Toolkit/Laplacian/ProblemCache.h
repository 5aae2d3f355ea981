#pragma once

#include "Toolkit/Laplacian/Problem.h"

/// Networks and problems stay with their mesh, for as long as the holes and the conditions do not change.
/// Both are collective.
namespace gyre::GYRE_BACKEND {

std::shared_ptr<const DiscreteLaplacian> LaplacianOf(DeviceMesh& mesh, Location location,
                                                     Buffer<std::uint8_t> liveCells, bool isCoupled);

/// On a network that LaplacianOf() has just given. One problem of each kind is kept.
PoissonProblem& ProblemOf(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, bool isDirichlet,
                          Conditions conditions);

} // namespace gyre::GYRE_BACKEND
