#include "Toolkit/Laplacian/NonOrthogonalCorrection.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Mat3> InvertNormalMatrices(const DiscreteLaplacian& laplacian, Span<const ConditionKind> kinds) {
  const LaplacianView view = laplacian.Read();
  return Tabulate<Mat3>(
      "invert normal matrices", laplacian.layout.Owned(),
      GYRE_LAMBDA(Index i) { return InverseNormalMatrixAt(view, kinds, i); });
}

} // namespace

NonOrthogonalCorrection::NonOrthogonalCorrection(const DiscreteLaplacian& laplacian,
                                                 const ConditionsView& conditions)
    : laplacian_(laplacian), conditions_(conditions),
      inverseNormals_(InvertNormalMatrices(laplacian, conditions.boundaryKinds)),
      gradients_(laplacian.layout.Size()) {}

void NonOrthogonalCorrection::Add(double factor, Span<const double> field, Span<const Vec<1>> boundaryValues,
                                  Span<double> out) {
  const LaplacianView laplacian = laplacian_.Read();
  const ConditionsView conditions = conditions_;
  const BoundaryData<1> boundary{conditions.boundaryKinds, boundaryValues};
  const Span<const Mat3> inverseNormals = inverseNormals_.Read();
  const Span<Vec3> gradients = gradients_.Write();
  ForEach(
      "gradients for correction", laplacian_.layout.Owned(), GYRE_LAMBDA(Index i) {
        gradients[i] = (NormalRhsAt(laplacian, boundary, ScalarAt{field}, i) * inverseNormals[i])[0];
      });
  laplacian_.layout.Fill(gradients);
  ForEach(
      "non-orthogonal fluxes", laplacian_.layout.Owned(), GYRE_LAMBDA(Index i) {
        if (!conditions.IsFree(i)) {
          return;
        }
        const Vec3 own = gradients[i];
        double flux = 0;
        laplacian.ForEachLink(i, [&](const NodeLink& link) {
          flux += 0.5 * Dot(link.skew, own + link.Seen(gradients[link.other]));
        });
        laplacian.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace& face) {
          flux += boundary.kinds[p] == ConditionKind::Dirichlet ? Dot(face.Skew(), own) : 0;
        });
        out[i] += factor * flux;
      });
}

} // namespace gyre::GYRE_BACKEND
