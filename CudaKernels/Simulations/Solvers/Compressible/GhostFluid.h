#pragma once

#include "Simulations/Solvers/Compressible/GasFront.h"

namespace gyre::GYRE_BACKEND {

/// Switches each node that the front has crossed to the other gas, in that gas's star state.
void SwitchCrossedNodes(const GasPair& gases, const GasInterfaceView& gasInterface, FieldsView from,
                        FieldsView to);

/// Advances each gas along one axis, as if it filled the grid. Across the front, its ghost fluid has the star
/// state on its own side of the Riemann problem there.
void SweepGases(const GasPair& gases, const GasInterfaceView& gasInterface, int axis, double duration,
                FieldsView from, FieldsView to);

} // namespace gyre::GYRE_BACKEND
