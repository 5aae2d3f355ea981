// The momentum equation gives the pressure's gradient at every node, so the pressure is its potential.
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

/// The flux through the rim is only of first order, which would make the Laplacian there wrong by up to a
/// half. So it is averaged over inner nodes, and carried outwards from them. The volume stays 0 where none is
/// near.
Buffer<Diffusion> DiffuseFromInside(const Network& network, const NodeVectors& velocity,
                                    Span<const Mat3> gradients) {
  const NetworkView view = network.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const RimData<3> rim = velocity.Rim();
  Buffer<Diffusion> sums = network.layout.Tabulate<Diffusion>(
      "diffuse momentum", GYRE_LAMBDA(Index i) {
        return view.rim[i].Empty() ? DiffusionAt(view, values, rim, gradients, i) : Diffusion{};
      });
  // A corner of a solid is three links from the inside.
  for (int ring = 0; ring < network.dimension; ++ring) {
    const Span<const Diffusion> before = sums.Read();
    sums = network.layout.Tabulate<Diffusion>(
        "carry diffusion outwards", GYRE_LAMBDA(Index i) {
          if (ring > 0 && before[i].volume > 0) {
            return before[i];
          }
          Diffusion sum{};
          double total = 0;
          view.ForEachLink(i, [&](const NodeLink& link) {
            const double weight = std::fabs(link.conductance) * SquaredNorm(link.offset);
            sum.Add(before[i], weight).Add(before[link.other], weight);
            total += weight;
          });
          return total > 0 ? Diffusion{}.Add(sum, 1 / total) : sum;
        });
  }
  return sums;
}

Buffer<Vec3> PressureGradients(const Network& network, const NodeVectors& velocity, const PartialField& rate,
                               double density, double viscosity) {
  const NetworkView view = network.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const RimData<3> rim = velocity.Rim();
  const Buffer<Mat3> gradientBuffer = network.layout.Tabulate<Mat3>(
      "differentiate velocity",
      GYRE_LAMBDA(Index i) { return view.Has(i) ? GradientAt(view, rim, VectorAt{values}, i) : Mat3{}; });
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
  const DeviceField velocity(input.velocity.values, mesh.Groups());
  std::optional<DeviceField> rateField;
  const PartialField rate =
      input.rate ? PartialOf(rateField.emplace(*input.rate, mesh.Groups())) : PartialField();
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
