#include "Poisson/SkewFlux.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Mat3> InvertSpreads(const Network& network, Span<const RimKind> kinds) {
  const NetworkView view = network.Read();
  return Tabulate<Mat3>(
      "invert spreads", network.layout.Owned(),
      GYRE_LAMBDA(Index i) { return InverseSpreadAt(view, kinds, i); });
}

} // namespace

SkewFlux::SkewFlux(const Network& network, const ConditionsView& conditions)
    : network_(network), conditions_(conditions),
      inverseSpreads_(InvertSpreads(network, conditions.rimKinds)), gradients_(network.layout.Size()) {}

void SkewFlux::Add(double factor, Span<const double> field, Span<const Vec<1>> rimValues, Span<double> out) {
  const NetworkView network = network_.Read();
  const ConditionsView conditions = conditions_;
  const RimData<1> rim{conditions.rimKinds, rimValues};
  const Span<const Mat3> inverseSpreads = inverseSpreads_.Read();
  const Span<Vec3> gradients = gradients_.Write();
  ForEach(
      "gradients for skew faces", network_.layout.Owned(), GYRE_LAMBDA(Index i) {
        gradients[i] = (TrendAt(network, rim, ScalarAt{field}, i) * inverseSpreads[i])[0];
      });
  network_.layout.Fill(gradients);
  ForEach(
      "fluxes of skew faces", network_.layout.Owned(), GYRE_LAMBDA(Index i) {
        if (!conditions.IsFree(i)) {
          return;
        }
        const Vec3 own = gradients[i];
        double flux = 0;
        network.ForEachLink(i, [&](const NodeLink& link) {
          flux += 0.5 * Dot(link.skew, own + link.Seen(gradients[link.other]));
        });
        network.ForEachRimPiece(i, [&](Index p, const RimPiece& piece) {
          flux += rim.kinds[p] == RimKind::Value ? Dot(piece.Skew(), own) : 0;
        });
        out[i] += factor * flux;
      });
}

} // namespace gyre::GYRE_BACKEND
