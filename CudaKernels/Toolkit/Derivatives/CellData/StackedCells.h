#pragma once

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// In a thin, curved layer of tetrahedra, the centroids around a cell lie many thicknesses off its plane, and
/// their values hide the derivative across the layer. The cells straight above and below it, along its one
/// short edge, do not. This corrects the normal derivative in such cells to the finite difference between
/// those two. Collective.
template <int N>
void CorrectInStacks(DeviceMesh& mesh, FieldView<N> field, GradientRows<N> inCells);

} // namespace gyre::GYRE_BACKEND
