#pragma once

#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Laplacian/DiscreteLaplacian.h"

/// The gradient at a node, by least squares over its links with FitWeight(). It is exact
/// for a linear field, sees nothing beyond a hole's edge, and is central differences on an image.
namespace gyre::GYRE_BACKEND {

/// What is known of a field on a rim piece. A slope is the derivative along the outward normal.
enum class RimKind : std::uint8_t { Neumann, Value, Nothing };

template <int N>
struct RimData {
  Span<const RimKind> kinds;
  /// Empty for zeros.
  Span<const Vec<N>> values;

  GYRE_FN Vec<N> operator[](Index face) const { return values.Empty() ? Vec<N>{} : values[face]; }
};

/// A slope counts as a value at the foot of the normal from the node.
GYRE_FN Vec3 FitOffsetOf(const RimPiece& face, RimKind kind) {
  if (kind != RimKind::Neumann) {
    return kind == RimKind::Value ? face.offset : Vec3{};
  }
  const Vec3 normal = Normalized(face.area);
  return normal * Dot(normal, face.offset);
}

/// The conductance, or less where a face is skew. Were the fit to pass through the value behind such a face,
/// the flux would no longer hold the cell to it, and slivers would take any value.
GYRE_FN double FitWeight(const Vec3& area, const Vec3& offset) {
  const double squared = SquaredNorm(offset);
  return squared > 0 ? std::fabs(Dot(area, offset)) / squared : 0;
}

GYRE_FN Mat3 SpreadAt(const LaplacianView& laplacian, Span<const RimKind> kinds, Index node) {
  Mat3 normalMatrix{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    normalMatrix += Outer(link.offset, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachRimPiece(node, [&](Index i, const RimPiece& face) {
    const Vec3 offset = FitOffsetOf(face, kinds[i]);
    normalMatrix += Outer(offset, offset * FitWeight(face.area, face.offset));
  });
  return normalMatrix;
}

/// The gradient is NormalRhsAt() times this.
GYRE_FN Mat3 InverseSpreadAt(const LaplacianView& laplacian, Span<const RimKind> kinds, Index node) {
  const Mat3 normalMatrix = SpreadAt(laplacian, kinds, node);
  return laplacian.dimension == 3 && IsWellConditioned(normalMatrix)
             ? Inverse(normalMatrix)
             : PseudoInverse(normalMatrix, laplacian.dimension, 1e-7 * Trace(normalMatrix));
}

/// valueAt(node) gives the field, ghosts included.
template <int N, class ValueAt>
GYRE_FN Mat<N> NormalRhsAt(const LaplacianView& laplacian, const RimData<N>& rim, const ValueAt& valueAt,
                           Index node) {
  const Vec<N> own = valueAt(node);
  Mat<N> normalRhs{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    normalRhs +=
        Outer(link.Seen(valueAt(link.other)) - own, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachRimPiece(node, [&](Index i, const RimPiece& face) {
    const Vec3 offset = FitOffsetOf(face, rim.kinds[i]);
    const Vec<N> difference =
        rim.kinds[i] == RimKind::Neumann ? rim[i] * Dot(offset, Normalized(face.area)) : rim[i] - own;
    normalRhs += Outer(difference, offset * FitWeight(face.area, face.offset));
  });
  return normalRhs;
}

template <int N, class ValueAt>
GYRE_FN Mat<N> GradientAt(const LaplacianView& laplacian, const RimData<N>& rim, const ValueAt& valueAt,
                          Index node) {
  return NormalRhsAt(laplacian, rim, valueAt, node) * InverseSpreadAt(laplacian, rim.kinds, node);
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
