#include "Toolkit/Derivatives/HighOrderGradient.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Toolkit/Derivatives/CornerGradient.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <int N>
struct PolynomialGradient {
  CornerGradient<N> corners;
  HighOrderView cells;

  /// The isoparametric gradient at a node, weighted by the Jacobian. It has no weight where the Jacobian is
  /// singular.
  GYRE_FN GradientSum<N> AtNode(const WholeCell& whole, Index node) const {
    const Span<const Vec3> points = corners.mesh.points;
    const Index origin = whole.ids[node % whole.element->nodeCount];
    Mat3 tangents{};
    Mat<N> deltas{};
    for (const NodeTerm& term : cells.slopes[whole.element->firstNode + node]) {
      const Index p = whole.ids[term.node];
      tangents += Outer(term.jet.slopes, points[p] - points[origin]);
      deltas += Outer(corners.field[p] - corners.field[origin], term.jet.slopes);
    }
    const double longest = MaxAbs(tangents);
    const Mat3 frame = CompletedTangents(tangents, corners.mesh.dimension);
    const double jacobian = Determinant(frame);
    double scale = 1;
    for (int axis = 0; axis < corners.mesh.dimension; ++axis) {
      // An edge that has collapsed has a tangent of round-off.
      scale *= Max(Norm(tangents[axis]), 1e-3 * longest);
    }
    if (std::fabs(jacobian) <= 1e-7 * scale) {
      return {};
    }
    return {deltas * Cofactors(frame) * std::copysign(1.0, jacobian), std::fabs(jacobian)};
  }

  GYRE_FN GradientSum<N> operator()(Index p) const {
    const MeshView& mesh = corners.mesh;
    GradientSum<N> total{};
    Index done = kNone;
    mesh.ForEachCellAround(p, [&](Index c) {
      // A cell's parts come one after the other.
      const Index parent = RowMap{cells.parents}(c);
      if (parent == done) {
        return;
      }
      const WholeCell whole = cells.WholeOf(c);
      const Cell cell = mesh.CellAt(c);
      const GradientSum<N> own =
          whole.element == nullptr ? GradientSum<N>{} : AtNode(whole, whole.nodesOfPart[cell.Find(p)]);
      if (own.weight == 0) {
        corners.AddCorner(c, cell, p, {mesh.Position(p), corners.field[p]}, total);
      } else {
        total += own;
        done = parent;
      }
    });
    return total;
  }
};

} // namespace

template <int N>
void DifferentiatePolynomialsAtPoints(const DeviceMesh& mesh, FieldView<N> field, GradientRows<N> out) {
  const PolynomialGradient<N> gradient{{mesh.View(), field, {}}, mesh.HighOrder().Read()};
  const auto sums = SumAroundPoints<GradientSum<N>>("differentiate on seams", mesh, gradient);
  const auto atPoint = sums.Read();
  ForEach(
      "differentiate polynomials", mesh.View().pointCount,
      GYRE_LAMBDA(Index p) { out.Set(p, atPoint(p).Mean()); });
}

template <int N>
void DifferentiatePolynomialsInCells(const DeviceMesh& mesh, FieldView<N> field, GradientRows<N> out) {
  const PolynomialGradient<N> gradient{{mesh.UnlinkedView(), field, {}}, mesh.HighOrder().Read()};
  ForEach(
      "differentiate polynomials", gradient.cells.elementOfCell.Count(), GYRE_LAMBDA(Index parent) {
        const Index first = gradient.cells.firstParts[parent];
        const WholeCell whole = gradient.cells.WholeOf(first);
        if (whole.element == nullptr ||
            DimensionOf(whole.element->shape) != gradient.corners.mesh.dimension) {
          return;
        }
        const GradientSum<N> atMiddle = gradient.AtNode(whole, whole.element->nodeCount);
        for (Index c = first; atMiddle.weight != 0 && c < first + whole.element->partCount; ++c) {
          out.Set(c, atMiddle.Mean());
        }
      });
}

template void DifferentiatePolynomialsAtPoints<1>(const DeviceMesh&, FieldView<1>, GradientRows<1>);
template void DifferentiatePolynomialsAtPoints<3>(const DeviceMesh&, FieldView<3>, GradientRows<3>);
template void DifferentiatePolynomialsInCells<1>(const DeviceMesh&, FieldView<1>, GradientRows<1>);
template void DifferentiatePolynomialsInCells<3>(const DeviceMesh&, FieldView<3>, GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
