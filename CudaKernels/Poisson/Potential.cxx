#include "Poisson/Potential.h"

#include "Poisson/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Nowhere {
  GYRE_FN bool operator()(Index /*i*/) const { return false; }
};

/// The vectors' outward component on each rim piece. A face without a value takes its cell's.
Buffer<Vec<1>> OutwardComponents(const Network& network, const NodeVectors& vectors) {
  const Span<const RimPiece> pieces = network.rim.items.Read();
  const Span<const Vec3> atNodes = vectors.atNodes.Read();
  const RimData<3> rim = vectors.Rim();
  return Tabulate<Vec<1>>(
      "find outward components", pieces.Count(), GYRE_LAMBDA(Index i) {
        const bool hasValue = !rim.kinds.Empty() && rim.kinds[i] == RimKind::Value;
        return Vec<1>{Dot(hasValue ? rim[i] : atNodes[pieces[i].node], Normalized(pieces[i].area))};
      });
}

/// What leaves each node through its links and its rim.
Buffer<double> Outflows(const Network& network, Span<const Vec3> vectors, Span<const Vec<1>> outwards) {
  const NetworkView view = network.Read();
  return network.layout.Tabulate<double>(
      "integrate divergence", GYRE_LAMBDA(Index i) {
        double outflow = 0;
        view.ForEachLink(i, [&](const NodeLink& link) {
          outflow += 0.5 * Dot(vectors[i] + link.Seen(vectors[link.other]), link.Area());
        });
        view.ForEachRimPiece(
            i, [&](Index p, const RimPiece& piece) { outflow += outwards[p][0] * Norm(piece.area); });
        return outflow;
      });
}

} // namespace

NodeVectors ReadVectors(const DeviceMesh& mesh, const Network& network, const DeviceField& field) {
  const FieldView<3> values = field.Components<3>();
  const Span<const std::uint8_t> present = network.present.Read();
  const Buffer<WallValue<3>> wallBuffer =
      ReadWalls<3>(mesh, network, field.Where() == Location::Cells ? PartialOf(field) : PartialField());
  const Span<const WallValue<3>> walls = wallBuffer.Read();
  const auto hasValue = GYRE_LAMBDA(Index i) {
    return walls[i].exists != 0 && IsFinite(walls[i].value);
  };
  return {network.layout.Tabulate<Vec3>(
              "read vectors", GYRE_LAMBDA(Index i) { return present[i] != 0 ? values[i] : Vec3{}; }),
          Tabulate<RimKind>(
              "find wall values", walls.Count(),
              GYRE_LAMBDA(Index i) { return hasValue(i) ? RimKind::Value : RimKind::Nothing; }),
          Tabulate<Vec3>(
              "read wall values", walls.Count(),
              GYRE_LAMBDA(Index i) { return hasValue(i) ? walls[i].value : Vec3{}; })};
}

Potential FindPotential(DeviceMesh& mesh, const Network& network, const NodeVectors& vectors,
                        bool isDirichlet, const SolveOptions& options) {
  PoissonProblem& problem =
      ProblemOf(mesh, network, isDirichlet, MakeConditions(network, isDirichlet, Nowhere(), Nowhere()));
  Buffer<Vec<1>> outwards = OutwardComponents(network, vectors);
  Buffer<double> source = Outflows(network, vectors.atNodes.Read(), outwards.Read());
  Potential potential{{}, problem.Held().rimKinds, isDirichlet ? Buffer<Vec<1>>() : std::move(outwards)};
  potential.values =
      problem.Solve({std::move(source), {}, potential.rimValues.Read()}, options, potential.report);
  return potential;
}

} // namespace gyre::GYRE_BACKEND
