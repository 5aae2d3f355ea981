#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// Turns the boundary cells' rows of a cell field from what their patches' conditions say they hold into
/// values on the faces, and clears `carried` where there is none. Collective.
void EvaluateBoundaryConditions(const DeviceMesh& mesh, Span<const BoundaryCondition> conditions, int width,
                                Span<double> values, Span<std::uint8_t> carried);

/// Gives the points of no-slip walls in rotating frames the walls' velocity. OpenFOAM's reader leaves them at
/// rest. Collective.
void MoveWallPoints(const DeviceMesh& mesh, Span<const BoundaryCondition> conditions, Span<Vec3> values);

} // namespace gyre::GYRE_BACKEND
