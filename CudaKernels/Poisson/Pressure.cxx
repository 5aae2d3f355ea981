// The momentum equation gives the pressure's gradient at every node, so the pressure is its potential.
#include "Gradient/Differentiate.h"
#include "Poisson/NodeResults.h"
#include "Poisson/Potential.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct VectorAt {
  Span<const Vec3> values;

  GYRE_FN Vec3 operator()(Index node) const { return values[node]; }
};

/// The Laplacian's integral over some volume.
struct Diffusion {
  Vec3 flux;
  double volume;

  GYRE_FN Diffusion& Add(const Diffusion& other, double weight) {
    flux += other.flux * weight;
    volume += other.volume * weight;
    return *this;
  }
};

GYRE_FN Diffusion DiffusionAt(const NetworkView& network, Span<const Vec3> velocity, const RimData<3>& rim,
                              Span<const Mat3> gradients, Index i) {
  Vec3 flux{};
  network.ForEachLink(i, [&](const NodeLink& link) {
    flux += (velocity[link.other] - velocity[i]) * link.conductance;
    if (!network.skews.Empty()) {
      flux += (gradients[i] + gradients[link.other]) * link.skew * 0.5;
    }
  });
  network.ForEachRimPiece(i, [&](Index p, const RimPiece& piece) {
    flux += rim.kinds[p] == RimKind::Value
                ? (rim[p] - velocity[i]) * piece.conductance + gradients[i] * piece.Skew()
                : gradients[i] * piece.area;
  });
  return {flux, network.volumes[i]};
}

/// 1 for a node with a rim piece whose velocity is unknown.
Buffer<std::uint8_t> MarkOpenNodes(const Network& network, Span<const RimKind> kinds) {
  const NetworkView view = network.Read();
  return network.layout.Tabulate<std::uint8_t>(
      "mark open nodes", GYRE_LAMBDA(Index i) {
        bool isOpen = false;
        view.ForEachRimPiece(
            i, [&](Index p, const RimPiece&) { isOpen = isOpen || kinds[p] != RimKind::Value; });
        return isOpen;
      });
}

Buffer<Diffusion> AverageOverLinks(const Network& network, Span<const Diffusion> values) {
  const NetworkView view = network.Read();
  return network.layout.Tabulate<Diffusion>(
      "average diffusion", GYRE_LAMBDA(Index i) {
        Diffusion sum{};
        double total = 0;
        view.ForEachLink(i, [&](const NodeLink& link) {
          const double weight = std::fabs(link.conductance) * SquaredNorm(link.offset);
          sum.Add(values[i], weight).Add(values[link.other], weight);
          total += weight;
        });
        return total > 0 ? Diffusion{}.Add(sum, 1 / total) : sum;
      });
}

/// Where the rim has no value, the flux through it is of first order, and the Laplacian wrong by up to a
/// half. So that is carried outwards from the inner nodes. The volume stays 0 where none is near.
Buffer<Diffusion> DiffuseFromInside(const Network& network, const NodeVectors& velocity,
                                    Span<const Mat3> gradients) {
  const NetworkView view = network.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const RimData<3> rim = velocity.Rim();
  const Buffer<std::uint8_t> marks = MarkOpenNodes(network, rim.kinds);
  const Span<const std::uint8_t> isOpen = marks.Read();
  const bool isSkew = network.isSkew;
  Buffer<Diffusion> sums = network.layout.Tabulate<Diffusion>(
      "diffuse momentum", GYRE_LAMBDA(Index i) {
        // Skew fluxes take the neighbours' gradients.
        bool isInner = isOpen[i] == 0;
        view.ForEachLink(
            i, [&](const NodeLink& link) { isInner = isInner && !(isSkew && isOpen[link.other] != 0); });
        return isInner ? DiffusionAt(view, values, rim, gradients, i) : Diffusion{};
      });
  // On irregular cells, one node's Laplacian is right only on average with its neighbours'.
  for (int pass = isSkew ? 4 : (network.location == Location::Points ? 1 : 0); pass > 0; --pass) {
    sums = AverageOverLinks(network, sums.Read());
  }
  // A corner of a solid is three links from the inside, or more among tetrahedra.
  Buffer<Diffusion> carried = AverageOverLinks(network, sums.Read());
  for (int ring = 1; ring < network.dimension * (isSkew ? 4 : 1); ++ring) {
    carried = AverageOverLinks(network, carried.Read());
  }
  const Span<const Diffusion> own = sums.Read();
  const Span<Diffusion> result = carried.Write();
  ForEach(
      "keep inner diffusion", network.layout.Owned(), GYRE_LAMBDA(Index i) {
        if (own[i].volume > 0) {
          result[i] = own[i];
        }
      });
  return carried;
}

/// A cell in a corner may have too few neighbours to see every direction. It takes the rest from those that
/// do.
Buffer<Mat3> VelocityGradients(const Network& network, const NodeVectors& velocity) {
  const NetworkView view = network.Read();
  const VectorAt valueAt{velocity.atNodes.Read()};
  const RimData<3> rim = velocity.Rim();
  Buffer<Mat3> gradientBuffer = network.layout.Tabulate<Mat3>(
      "differentiate velocity",
      GYRE_LAMBDA(Index i) { return view.Has(i) ? GradientAt(view, rim, valueAt, i) : Mat3{}; });
  const Span<Mat3> gradients = gradientBuffer.Write();
  const auto seenFrom = GYRE_LAMBDA(Index i) {
    return SpreadAt(view, rim.kinds, i) * InverseSpreadAt(view, rim.kinds, i);
  };
  const double directions = network.SpannedDimension() - 0.5;
  Buffer<std::uint8_t> blindBuffer = network.layout.Tabulate<std::uint8_t>(
      "find blind nodes", GYRE_LAMBDA(Index i) { return view.Has(i) && Trace(seenFrom(i)) < directions; });
  for (int ring = 1; ring < network.dimension; ++ring) {
    const Span<const std::uint8_t> isBlind = blindBuffer.Read();
    blindBuffer = network.layout.Tabulate<std::uint8_t>(
        "lend gradients", GYRE_LAMBDA(Index i) {
          if (isBlind[i] == 0) {
            return false;
          }
          GradientSum<3> around{};
          view.ForEachLink(i, [&](const NodeLink& link) {
            if (isBlind[link.other] == 0) {
              around += {gradients[link.other], 1};
            }
          });
          gradients[i] += around.Mean() * (Identity() - seenFrom(i));
          return around.weight == 0;
        });
    network.layout.Fill(gradients);
  }
  return gradientBuffer;
}

Buffer<Vec3> PressureGradients(const Network& network, const NodeVectors& velocity, const PartialField& rate,
                               double density, double viscosity) {
  const NetworkView view = network.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const RimData<3> rim = velocity.Rim();
  const Buffer<Mat3> gradientBuffer = VelocityGradients(network, velocity);
  const Span<const Mat3> gradients = gradientBuffer.Read();
  const Buffer<Diffusion> diffusionBuffer =
      viscosity > 0 ? DiffuseFromInside(network, velocity, gradients) : Buffer<Diffusion>();
  const Span<const Diffusion> fromInside = diffusionBuffer.Read();
  return network.layout.Tabulate<Vec3>(
      "balance momentum", GYRE_LAMBDA(Index i) {
        if (!view.Has(i)) {
          return Vec3{};
        }
        const Vec3 inertia = (rate.At<3>(i) + gradients[i] * values[i]) * -density;
        if (fromInside.Empty()) {
          return inertia;
        }
        const Diffusion diffusion =
            fromInside[i].volume > 0 ? fromInside[i] : DiffusionAt(view, values, rim, gradients, i);
        return diffusion.volume > 0 ? inertia + diffusion.flux * (viscosity / diffusion.volume) : inertia;
      });
}

PoissonResult PressureOnMesh(DeviceMesh& mesh, const PressureInput& input, const SolveOptions& options) {
  Run::Current().BeginRound(0.3, 0.5);
  const DeviceField velocity(input.velocity.values, mesh);
  std::optional<DeviceField> rateField;
  const PartialField rate = input.rate ? PartialOf(rateField.emplace(*input.rate, mesh)) : PartialField();
  const auto network =
      NetworkAroundHoles(mesh, {velocity.Where(), PartialOf(velocity), rate, {}}, input.velocity.validMask);
  const NodeVectors gradients{PressureGradients(*network, ReadVectors(mesh, *network, velocity), rate,
                                                input.density, input.viscosity)};
  Run::Current().BeginRound(0.5, 1);
  const Potential pressure = FindPotential(mesh, *network, gradients, false, options);
  return {DeliverScalars(mesh, *network, pressure.values, options.resultType), pressure.report};
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::PoissonResult gyre::RecoverPressureOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                             const PressureInput& input,
                                                                             const SolveOptions& options) {
  return GYRE_BACKEND::PressureOnMesh(GYRE_BACKEND::DeviceMesh::From(mesh), input, options);
}
