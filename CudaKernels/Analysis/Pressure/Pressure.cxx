#include "Analysis/Pressure/Pressure.h"

// The momentum equation gives the pressure's gradient at every node, so the pressure is its potential.
#include "Analysis/Pressure/VelocityGradients.h"
#include "Toolkit/Holes/Holes.h"
#include "Toolkit/Laplacian/Fields/NodeResults.h"
#include "Toolkit/Laplacian/Fields/Potential.h"
#include "Toolkit/Time/TimeDerivative.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The Laplacian's integral over some volume.
struct Diffusion {
  Vec3 flux;
  double volume;

  GYRE_FN Diffusion& Add(const Diffusion& other, double weight) {
    flux += other.flux * weight;
    volume += other.volume * weight;
    return *this;
  }

  friend GYRE_FN Diffusion Transformed(const Rigid& transform, const Diffusion& diffusion) {
    return {Transformed(transform, diffusion.flux), diffusion.volume};
  }
};

/// In a meridional mesh, whose volumes carry the weight r.
GYRE_FN bool IsOnAxis(const LaplacianView& laplacian, const Revolution& body, Index i) {
  return std::fabs(body.RadiusOf(laplacian.positions[i])) < 1e-3 * std::cbrt(laplacian.volumes[i]);
}

GYRE_FN Diffusion DiffusionAt(const LaplacianView& laplacian, const Revolution& body,
                              Span<const Vec3> velocity, const BoundaryData<3>& boundary,
                              Span<const Mat3> gradients, Index i) {
  Vec3 flux{};
  laplacian.ForEachLink(i, [&](const NodeLink& link) {
    flux += (link.Seen(velocity[link.other]) - velocity[i]) * link.conductance;
    if (!laplacian.skews.Empty()) {
      flux += (gradients[i] + link.Seen(gradients[link.other])) * link.skew * 0.5;
    }
  });
  laplacian.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace& face) {
    flux += boundary.kinds[p] == ConditionKind::Dirichlet
                ? (boundary[p] - velocity[i]) * face.conductance + gradients[i] * face.Skew()
                : gradients[i] * face.area;
  });
  if (body.needsHoopTerms && !IsOnAxis(laplacian, body, i)) {
    const Vec3 across = velocity[i] - body.axis.direction * Dot(velocity[i], body.axis.direction);
    flux -= across * (laplacian.volumes[i] / SquaredNorm(body.axis.Radial(laplacian.positions[i])));
  }
  return {flux, laplacian.volumes[i]};
}

Buffer<Diffusion> AverageOverLinks(const DiscreteLaplacian& laplacian, Span<const Diffusion> values) {
  const LaplacianView view = laplacian.Read();
  return laplacian.layout.Tabulate<Diffusion>(
      "average diffusion", GYRE_LAMBDA(Index i) {
        Diffusion sum{};
        double total = 0;
        view.ForEachLink(i, [&](const NodeLink& link) {
          const double weight = std::fabs(link.conductance) * SquaredNorm(link.offset);
          sum.Add(values[i], weight).Add(link.Seen(values[link.other]), weight);
          total += weight;
        });
        return total > 0 ? Diffusion{}.Add(sum, 1 / total) : sum;
      });
}

/// Where the boundary has no value, the flux through it is of first order, and the Laplacian wrong by up to a
/// half. So that is carried outwards from the inner nodes. The volume stays 0 where none is near.
Buffer<Diffusion> DiffuseFromInside(const DiscreteLaplacian& laplacian, const Revolution& body,
                                    const NodeVectors& velocity, Span<const Mat3> gradients) {
  const LaplacianView view = laplacian.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const BoundaryData<3> boundary = velocity.Boundary();
  const Buffer<std::uint8_t> marks = MarkOpenNodes(laplacian, boundary.kinds);
  const Span<const std::uint8_t> isOpen = marks.Read();
  const bool isSkew = laplacian.isSkewBeyondRounding;
  Buffer<Diffusion> sums = laplacian.layout.Tabulate<Diffusion>(
      "diffuse momentum", GYRE_LAMBDA(Index i) {
        // Skew fluxes take the neighbours' gradients.
        bool isInner = isOpen[i] == 0;
        view.ForEachLink(
            i, [&](const NodeLink& link) { isInner = isInner && !(isSkew && isOpen[link.other] != 0); });
        return isInner ? DiffusionAt(view, body, values, boundary, gradients, i) : Diffusion{};
      });
  // On irregular cells, one node's Laplacian is right only on average with its neighbours'.
  for (int pass = isSkew ? 4 : (laplacian.location == Location::Points ? 1 : 0); pass > 0; --pass) {
    sums = AverageOverLinks(laplacian, sums.Read());
  }
  // A corner of a solid is three links from the inside, or more among tetrahedra.
  Buffer<Diffusion> carried = AverageOverLinks(laplacian, sums.Read());
  for (int ring = 1; ring < laplacian.dimension * (isSkew ? 4 : 1); ++ring) {
    carried = AverageOverLinks(laplacian, carried.Read());
  }
  const Span<const Diffusion> own = sums.Read();
  const Span<Diffusion> result = carried.Write();
  ForEach(
      "keep inner diffusion", laplacian.layout.Owned(), GYRE_LAMBDA(Index i) {
        if (own[i].volume > 0) {
          result[i] = own[i];
        }
      });
  return carried;
}

/// The frames' motions, with zero for each frame in which the mesh itself moves, as a sliding rotor does. Its
/// time steps already show the rotation. Collective.
Buffer<FrameMotion> FrozenRotors(const LaplacianView& laplacian, const RotatingFramesView& frames,
                                 Span<const Vec3> meshVelocity) {
  constexpr double kRounding = 1e-6;
  std::vector<FrameMotion> motions = Download(frames.motions);
  for (Index frame = 1; frame < frames.motions.Count(); ++frame) {
    const auto squaredSpeeds = GYRE_LAMBDA(Index i) {
      return laplacian.Has(i) && frames.NumberOf(i) == frame
                 ? Vec<2>{SquaredNorm(meshVelocity[i]),
                          SquaredNorm(frames.Of(i).VelocityAt(laplacian.positions[i]))}
                 : Vec<2>{};
    };
    const Vec<2> sums = Ranks().Sum(
        Reduce("compare the mesh's motion", meshVelocity.Count(), Vec<2>{}, squaredSpeeds, Plus()));
    motions[frame] = sums[0] > kRounding * kRounding * sums[1] ? FrameMotion{} : motions[frame];
  }
  return Upload(motions);
}

Buffer<Vec3> PressureGradients(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian,
                               const NodeVectors& velocity, const PartialField& rate,
                               Span<const Vec3> meshVelocity, double density, double viscosity) {
  const LaplacianView view = laplacian.Read();
  const Span<const Vec3> values = velocity.atNodes.Read();
  const BoundaryData<3> boundary = velocity.Boundary();
  const Revolution body = mesh.Boundaries().revolution;
  const bool turnsOnPoints = mesh.Frames().Exist() && laplacian.location == Location::Points;
  const Buffer<Index> framesOfPoints = turnsOnPoints ? FramesOfPoints(mesh) : Buffer<Index>();
  RotatingFramesView frames = mesh.Frames().Read();
  frames.frameOfCell = turnsOnPoints ? framesOfPoints.Read() : frames.frameOfCell;
  const Buffer<FrameMotion> frozenRotors = FrozenRotors(view, frames, meshVelocity);
  frames.motions = frozenRotors.Read();
  const Buffer<Mat3> gradientBuffer = DifferentiateVelocity(laplacian, velocity, mesh.HasBoundaryCells());
  const Span<const Mat3> gradients = gradientBuffer.Read();
  const Buffer<Diffusion> diffusionBuffer =
      viscosity > 0 ? DiffuseFromInside(laplacian, body, velocity, gradients) : Buffer<Diffusion>();
  const Span<const Diffusion> fromInside = diffusionBuffer.Read();
  return laplacian.layout.Tabulate<Vec3>(
      "balance momentum", GYRE_LAMBDA(Index i) {
        if (!view.Has(i)) {
          return Vec3{};
        }
        const Mat3 gradient =
            body.needsHoopTerms
                ? body.WithHoopTerms(gradients[i], values[i], view.positions[i], IsOnAxis(view, body, i))
                : gradients[i];
        Vec3 acceleration =
            rate.At<3>(i) + gradient * (meshVelocity.Empty() ? values[i] : values[i] - meshVelocity[i]);
        // A flow that is steady in a frame turning at W has du/dt = W x u - ((W x r) . grad) u.
        if (frames.NumberOf(i) != 0) {
          acceleration +=
              Cross(frames.Of(i).rate, values[i]) - gradient * frames.Of(i).VelocityAt(view.positions[i]);
        }
        const Vec3 inertia = acceleration * -density;
        if (fromInside.Empty()) {
          return inertia;
        }
        const Diffusion diffusion = fromInside[i].volume > 0
                                        ? fromInside[i]
                                        : DiffusionAt(view, body, values, boundary, gradients, i);
        return diffusion.volume > 0 ? inertia + diffusion.flux * (viscosity / diffusion.volume) : inertia;
      });
}

PoissonResult PressureOnMesh(DeviceMesh& mesh, const PressureInput& input, const SolveOptions& options) {
  Run::Current().BeginRound(0.3, 0.5);
  DeviceField velocity(input.velocity, mesh);
  const Holes holes(mesh, velocity);
  std::optional<TimeDerivative> derivative;
  if (input.stencil != nullptr) {
    derivative = DifferentiateInTime(mesh, velocity.Where(), *input.stencil);
    // Where only the other steps have a dropout, this one still has a pressure.
    const Holes bridged(mesh, derivative->rate);
  }
  const PartialField rate = derivative ? PartialOf(derivative->rate) : PartialField();
  const auto laplacian = LaplacianAroundHoles(
      mesh, {velocity.Where(), PartialOf(velocity), rate, {}, velocity.ValidElsewhere()});
  const NodeVectors gradients{PressureGradients(
      mesh, *laplacian, ReadVectors(mesh, *laplacian, velocity), rate,
      derivative ? derivative->meshVelocity.Read() : Span<const Vec3>(), input.density, input.viscosity)};
  Run::Current().BeginRound(0.5, 1);
  const Potential pressure = FindPotential(mesh, *laplacian, gradients, false, options);
  return {DeliverScalars(mesh, *laplacian, pressure.values, options.resultType, holes.Missing()),
          pressure.report};
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::PoissonResult gyre::RecoverPressureOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                             const PressureInput& input,
                                                                             const SolveOptions& options) {
  return GYRE_BACKEND::PressureOnMesh(GYRE_BACKEND::DeviceMesh::From(mesh), input, options);
}
