#pragma once

#include "Toolkit/Laplacian/Problem.h"

/// Laplacians and Poisson problems are cached with their mesh, for as long as the holes and the kinds of
/// conditions do not change. Both functions are collective.
namespace gyre::GYRE_BACKEND {

std::shared_ptr<const DiscreteLaplacian> LaplacianOf(DeviceMesh& mesh, Location location,
                                                     Buffer<std::uint8_t> liveCells, bool isCoupled);

/// `laplacian` must be the latest result of LaplacianOf(). One Dirichlet and one Neumann problem are cached.
PoissonProblem& ProblemOf(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, bool isDirichlet,
                          Conditions conditions);

} // namespace gyre::GYRE_BACKEND
