#pragma once

#include "Toolkit/Derivatives/CellData/CellSamples.h"
#include "Toolkit/Derivatives/CornerGradient.h"

/// SIMD kernels for the CPU, which take a pack of several cells at a time, and visit each cell once. The
/// portable kernels do whatever these leave, which on a GPU is everything.
namespace gyre::GYRE_BACKEND {

/// 1 for each cell whose row is written. The cells past its end are not done.
using DoneCells = Buffer<std::uint8_t>;

GYRE_FN bool IsDone(Span<const std::uint8_t> done, Index c) {
  return !kOnGpu && c < done.Count() && done[c] != 0;
}

#ifdef __CUDACC__

template <int N>
DoneCells IntegratePacks(const MeshView& /*mesh*/, FieldView<N> /*field*/, GradientRows<N> /*out*/) {
  return {};
}
template <int N>
DoneCells IntegratePacks(const MeshView& /*mesh*/, Span<const MeanSample<N>> /*means*/,
                         Span<const std::uint8_t> /*twoSided*/, GradientRows<N> /*out*/) {
  return {};
}

#else

/// corners(p) for each listed point, by a scatter from the cells. It needs no links from points to cells.
template <int N>
Buffer<GradientSum<N>> ScatterCorners(const CornerGradient<N>& corners);

/// Green-Gauss in cells, of point data.
template <int N>
DoneCells IntegratePacks(const MeshView& mesh, FieldView<N> field, GradientRows<N> out);

/// Green-Gauss in cells, of cell data, from the means at all points.
template <int N>
DoneCells IntegratePacks(const MeshView& mesh, Span<const MeanSample<N>> means,
                         Span<const std::uint8_t> twoSided, GradientRows<N> out);

#endif

} // namespace gyre::GYRE_BACKEND
