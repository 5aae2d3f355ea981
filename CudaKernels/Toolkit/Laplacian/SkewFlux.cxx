#include "Toolkit/Laplacian/SkewFlux.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Mat3> InvertSpreads(const DiscreteLaplacian& laplacian, Span<const RimKind> kinds) {
  const LaplacianView view = laplacian.Read();
  return Tabulate<Mat3>(
      "invert spreads", laplacian.layout.Owned(),
      GYRE_LAMBDA(Index i) { return InverseSpreadAt(view, kinds, i); });
}

} // namespace

SkewFlux::SkewFlux(const DiscreteLaplacian& laplacian, const ConditionsView& conditions)
    : laplacian_(laplacian), conditions_(conditions),
      inverseSpreads_(InvertSpreads(laplacian, conditions.rimKinds)), gradients_(laplacian.layout.Size()) {}

void SkewFlux::Add(double factor, Span<const double> field, Span<const Vec<1>> rimValues, Span<double> out) {
  const LaplacianView laplacian = laplacian_.Read();
  const ConditionsView conditions = conditions_;
  const RimData<1> rim{conditions.rimKinds, rimValues};
  const Span<const Mat3> inverseSpreads = inverseSpreads_.Read();
  const Span<Vec3> gradients = gradients_.Write();
  ForEach(
      "gradients for skew faces", laplacian_.layout.Owned(), GYRE_LAMBDA(Index i) {
        gradients[i] = (TrendAt(laplacian, rim, ScalarAt{field}, i) * inverseSpreads[i])[0];
      });
  laplacian_.layout.Fill(gradients);
  ForEach(
      "fluxes of skew faces", laplacian_.layout.Owned(), GYRE_LAMBDA(Index i) {
        if (!conditions.IsFree(i)) {
          return;
        }
        const Vec3 own = gradients[i];
        double flux = 0;
        laplacian.ForEachLink(i, [&](const NodeLink& link) {
          flux += 0.5 * Dot(link.skew, own + link.Seen(gradients[link.other]));
        });
        laplacian.ForEachRimPiece(i, [&](Index p, const RimPiece& piece) {
          flux += rim.kinds[p] == RimKind::Value ? Dot(piece.Skew(), own) : 0;
        });
        out[i] += factor * flux;
      });
}

} // namespace gyre::GYRE_BACKEND
