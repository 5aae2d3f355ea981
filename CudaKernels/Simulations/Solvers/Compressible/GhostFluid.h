#pragma once

#include "Simulations/Solvers/Compressible/GasFront.h"

namespace gyre::GYRE_BACKEND {

/// Gives each node that the front has passed to the other gas, in the state that it has at the front.
void SwitchCrossedNodes(const GasPair& gases, const GasInterfaceView& gasInterface, FieldsView from,
                        FieldsView to);

/// Advances each gas along one axis, as if it filled the grid: across the front it sees the state that the
/// Riemann problem there leaves on its own side.
void SweepGases(const GasPair& gases, const GasInterfaceView& gasInterface, int axis, double duration,
                FieldsView from, FieldsView to);

} // namespace gyre::GYRE_BACKEND
