#pragma once

#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Laplacian/DiscreteLaplacian.h"

/// The weighted least-squares gradient over a node's links and boundary faces, by the normal equations. It is
/// exact for a linear field, uses no value from a hole, and reduces to central differences on an image.
namespace gyre::GYRE_BACKEND {

/// What is known of a field on a boundary face: its derivative along the outward normal, its value, or
/// neither.
enum class ConditionKind : std::uint8_t { Neumann, Dirichlet, Unknown };

template <int N>
struct BoundaryData {
  Span<const ConditionKind> kinds;
  /// Empty for zeros.
  Span<const Vec<N>> values;

  GYRE_FN Vec<N> operator[](Index face) const { return values.Empty() ? Vec<N>{} : values[face]; }
};

/// Where a boundary face enters the fit, relative to its node. Neumann data counts as a value at the foot of
/// the normal from the node.
GYRE_FN Vec3 FitOffsetOf(const BoundaryFace& face, ConditionKind kind) {
  if (kind != ConditionKind::Neumann) {
    return kind == ConditionKind::Dirichlet ? face.offset : Vec3{};
  }
  const Vec3 normal = Normalized(face.area);
  return normal * Dot(normal, face.offset);
}

/// A link's weight in the fit: its conductance, or less where its face is non-orthogonal. If the fit passed
/// through the value behind such a face, the corrected flux would no longer tie the cell to that value, and
/// slivers could take any value.
GYRE_FN double FitWeight(const Vec3& area, const Vec3& offset) {
  const double squared = SquaredNorm(offset);
  return squared > 0 ? std::fabs(Dot(area, offset)) / squared : 0;
}

GYRE_FN Mat3 NormalMatrixAt(const LaplacianView& laplacian, Span<const ConditionKind> kinds, Index node) {
  Mat3 normalMatrix{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    normalMatrix += Outer(link.offset, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachBoundaryFace(node, [&](Index i, const BoundaryFace& face) {
    const Vec3 d = FitOffsetOf(face, kinds[i]);
    normalMatrix += Outer(d, d * FitWeight(face.area, face.offset));
  });
  return normalMatrix;
}

/// The gradient is NormalRhsAt() times this. It is a pseudo-inverse where the neighbours do not span space.
GYRE_FN Mat3 InverseNormalMatrixAt(const LaplacianView& laplacian, Span<const ConditionKind> kinds,
                                   Index node) {
  const Mat3 normalMatrix = NormalMatrixAt(laplacian, kinds, node);
  const double floor = 1e-7 * Trace(normalMatrix);
  // The links of a grid along x and y need no eigenvectors.
  if (const Mat3& a = normalMatrix; laplacian.dimension == 2 && a[0][1] == 0 && a[2][2] == 0) {
    return {{{a[0][0] > floor ? 1 / a[0][0] : 0, 0, 0}, {0, a[1][1] > floor ? 1 / a[1][1] : 0, 0}, {}}};
  }
  return laplacian.dimension == 3 && IsWellConditioned(normalMatrix)
             ? Inverse(normalMatrix)
             : PseudoInverse(normalMatrix, laplacian.dimension, floor);
}

/// The right-hand side of the normal equations. valueAt(node) gives the field, ghosts included.
template <int N, class ValueAt>
GYRE_FN Mat<N> NormalRhsAt(const LaplacianView& laplacian, const BoundaryData<N>& boundary,
                           const ValueAt& valueAt, Index node) {
  const Vec<N> own = valueAt(node);
  Mat<N> normalRhs{};
  laplacian.ForEachLink(node, [&](const NodeLink& link) {
    normalRhs +=
        Outer(link.Seen(valueAt(link.other)) - own, link.offset * FitWeight(link.Area(), link.offset));
  });
  laplacian.ForEachBoundaryFace(node, [&](Index i, const BoundaryFace& face) {
    const Vec3 d = FitOffsetOf(face, boundary.kinds[i]);
    const Vec<N> difference = boundary.kinds[i] == ConditionKind::Neumann
                                  ? boundary[i] * Dot(d, Normalized(face.area))
                                  : boundary[i] - own;
    normalRhs += Outer(difference, d * FitWeight(face.area, face.offset));
  });
  return normalRhs;
}

template <int N, class ValueAt>
GYRE_FN Mat<N> GradientAt(const LaplacianView& laplacian, const BoundaryData<N>& boundary,
                          const ValueAt& valueAt, Index node) {
  return NormalRhsAt(laplacian, boundary, valueAt, node) *
         InverseNormalMatrixAt(laplacian, boundary.kinds, node);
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
