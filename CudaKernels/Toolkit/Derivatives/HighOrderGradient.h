#pragma once

#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {

/// Point data on high-order cells has the gradient of their polynomials, whatever the method.

/// The gradient at every point, as the mean over the cells around it. Collective.
template <int N>
void DifferentiatePolynomialsAtPoints(const DeviceMesh& mesh, FieldView<N> field, GradientRows<N> out);

/// Gives each linear part the gradient at the middle of its high-order cell, and leaves the rows of linear
/// cells alone.
template <int N>
void DifferentiatePolynomialsInCells(const DeviceMesh& mesh, FieldView<N> field, GradientRows<N> out);

} // namespace gyre::GYRE_BACKEND
