#pragma once

#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Laplacian/DiscreteLaplacian.h"

/// The gradient at a node, by least squares over its links with FitWeight(). It is exact
/// for a linear field, sees nothing beyond a hole's edge, and is central differences on an image.
namespace gyre::GYRE_BACKEND {

/// What is known of a field on a rim piece. A slope is the derivative along the outward normal.
enum class RimKind : std::uint8_t { Slope, Value, Nothing };

template <int N>
struct RimData {
  Span<const RimKind> kinds;
  /// Empty for zeros.
  Span<const Vec<N>> values;

  GYRE_FN Vec<N> operator[](Index piece) const { return values.Empty() ? Vec<N>{} : values[piece]; }
};

/// A slope counts as a value at the foot of the normal from the node.
GYRE_FN Vec3 ReachOf(const RimPiece& piece, RimKind kind) {
  if (kind != RimKind::Slope) {
    return kind == RimKind::Value ? piece.offset : Vec3{};
  }
  const Vec3 normal = Normalized(piece.area);
  return normal * Dot(normal, piece.offset);
}

/// The conductance, or less where a face is skew. Were the fit to pass through the value behind such a face,
/// the flux would no longer hold the cell to it, and slivers would take any value.
GYRE_FN double FitWeight(const Vec3& area, const Vec3& offset) {
  const double squared = SquaredNorm(offset);
  return squared > 0 ? std::fabs(Dot(area, offset)) / squared : 0;
}

GYRE_FN Mat3 SpreadAt(const LaplacianView& laplacian, Span<const RimKind> kinds, Index node) {
  Mat3 spread{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    spread += Outer(link.offset, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachRimPiece(node, [&](Index i, const RimPiece& piece) {
    const Vec3 reach = ReachOf(piece, kinds[i]);
    spread += Outer(reach, reach * FitWeight(piece.area, piece.offset));
  });
  return spread;
}

/// The gradient is TrendAt() times this.
GYRE_FN Mat3 InverseSpreadAt(const LaplacianView& laplacian, Span<const RimKind> kinds, Index node) {
  const Mat3 spread = SpreadAt(laplacian, kinds, node);
  return laplacian.dimension == 3 && IsWellConditioned(spread)
             ? Inverse(spread)
             : PseudoInverse(spread, laplacian.dimension, 1e-7 * Trace(spread));
}

/// valueAt(node) gives the field, ghosts included.
template <int N, class ValueAt>
GYRE_FN Mat<N> TrendAt(const LaplacianView& laplacian, const RimData<N>& rim, const ValueAt& valueAt,
                       Index node) {
  const Vec<N> own = valueAt(node);
  Mat<N> trend{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    trend += Outer(link.Seen(valueAt(link.other)) - own, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachRimPiece(node, [&](Index i, const RimPiece& piece) {
    const Vec3 reach = ReachOf(piece, rim.kinds[i]);
    const Vec<N> rise =
        rim.kinds[i] == RimKind::Slope ? rim[i] * Dot(reach, Normalized(piece.area)) : rim[i] - own;
    trend += Outer(rise, reach * FitWeight(piece.area, piece.offset));
  });
  return trend;
}

template <int N, class ValueAt>
GYRE_FN Mat<N> GradientAt(const LaplacianView& laplacian, const RimData<N>& rim, const ValueAt& valueAt,
                          Index node) {
  return TrendAt(laplacian, rim, valueAt, node) * InverseSpreadAt(laplacian, rim.kinds, node);
}

/// A scalar field as GradientAt() reads it.
struct ScalarAt {
  Span<const double> values;

  GYRE_FN Vec<1> operator()(Index node) const { return {values[node]}; }
};

struct VectorAt {
  Span<const Vec3> values;

  GYRE_FN Vec3 operator()(Index node) const { return values[node]; }
};

} // namespace gyre::GYRE_BACKEND
