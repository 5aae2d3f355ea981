#pragma once

#include "Toolkit/Derivatives/CellData/CellSamples.h"
#include "Toolkit/Derivatives/Differentiate.h"

/// The three methods for cell data, for N of 1 and 3. Least squares backs up the other two: it is the one
/// that any cell can use.
namespace gyre::GYRE_BACKEND {

/// 1 for each cell that least squares must do.
using PendingCells = Buffer<std::uint8_t>;

/// Returns the cells that it leaves to least squares.
template <int N>
PendingCells GreenGaussInCells(const PointMeans<N>& means, Span<const std::uint8_t> twoSided,
                               GradientRows<N> out);

/// Fits in the pending cells, or in all cells where `pending` is empty. Collective.
template <int N>
void LeastSquaresInCells(const PointMeans<N>& means, const DeviceMesh& deviceMesh,
                         Span<const std::uint8_t> pending, GradientRows<N> out);

/// Collective.
template <int N>
void FiniteVolumeInCells(DeviceMesh& mesh, const PointMeans<N>& means, Span<const std::uint8_t> carried,
                         bool useWalls, GradientRows<N> out);

} // namespace gyre::GYRE_BACKEND
