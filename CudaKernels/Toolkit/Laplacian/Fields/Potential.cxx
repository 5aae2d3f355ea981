#include "Toolkit/Laplacian/Fields/Potential.h"

#include "Toolkit/Derivatives/VelocityGradient.h"
#include "Toolkit/Laplacian/Fields/ThroughPoints.h"
#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The vectors' outward component on each boundary face. A face without a value takes its cell's.
Buffer<Vec<1>> OutwardComponents(const DiscreteLaplacian& laplacian, const NodeVectors& vectors) {
  const Span<const BoundaryFace> faces = laplacian.boundary.items.Read();
  const Span<const Vec3> atNodes = vectors.atNodes.Read();
  const BoundaryData<3> boundary = vectors.Boundary();
  return Tabulate<Vec<1>>(
      "find outward components", faces.Count(), GYRE_LAMBDA(Index i) {
        const bool hasValue = !boundary.kinds.Empty() && boundary.kinds[i] == ConditionKind::Dirichlet;
        return Vec<1>{Dot(hasValue ? boundary[i] : atNodes[faces[i].node], Normalized(faces[i].area))};
      });
}

/// The divergence's integral over each control volume, by Gauss's theorem.
Buffer<double> Outflows(const DiscreteLaplacian& laplacian, Span<const Vec3> vectors,
                        Span<const Vec<1>> outwards) {
  const LaplacianView view = laplacian.Read();
  return laplacian.layout.Tabulate<double>(
      "integrate divergence", GYRE_LAMBDA(Index i) {
        double outflow = 0;
        view.ForEachLink(i, [&](const NodeLink& link) {
          outflow += 0.5 * Dot(vectors[i] + link.Seen(vectors[link.other]), link.Area());
        });
        view.ForEachBoundaryFace(
            i, [&](Index p, const BoundaryFace& face) { outflow += outwards[p][0] * Norm(face.area); });
        return outflow;
      });
}

/// Outflows() for a mesh with mortars, whose links are far from orthogonal. Their corrections take the
/// gradient that the solver would fit to a potential with these vectors along the links, so a quadratic
/// potential is found exactly.
Buffer<double> OutflowsOverMortars(const DiscreteLaplacian& laplacian, Span<const Vec3> vectors,
                                   const BoundaryData<1>& boundary) {
  const LaplacianView view = laplacian.Read();
  const Buffer<Vec3> fitBuffer = laplacian.layout.Tabulate<Vec3>(
      "fit circulations", GYRE_LAMBDA(Index i) {
        Mat<1> normalRhs{};
        view.ForEachLink(i, [&](const NodeLink& link) {
          const double difference = 0.5 * Dot(vectors[i] + link.Seen(vectors[link.other]), link.offset);
          normalRhs[0] += link.offset * (difference * FitWeight(link.Area(), link.offset));
        });
        view.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace& face) {
          const Vec3 d = FitOffsetOf(face, boundary.kinds[p]);
          const Vec3 gradient = boundary.kinds[p] == ConditionKind::Neumann
                                    ? Normalized(face.area) * boundary[p][0]
                                    : vectors[i];
          normalRhs[0] += d * (Dot(gradient, d) * FitWeight(face.area, face.offset));
        });
        return (normalRhs * InverseNormalMatrixAt(view, boundary.kinds, i))[0];
      });
  const Span<const Vec3> fits = fitBuffer.Read();
  const Span<const Vec3> momentArms = laplacian.momentArms.Read();
  const Buffer<ConditionKind> noKinds = Tabulate<ConditionKind>(
      "leave out wall values", boundary.kinds.Count(), GYRE_LAMBDA(Index) { return ConditionKind::Unknown; });
  const BoundaryData<3> noBoundary{noKinds.Read(), {}};
  return laplacian.layout.Tabulate<double>(
      "integrate divergence", GYRE_LAMBDA(Index i) {
        double outflow =
            SquaredNorm(momentArms[i]) > 0
                ? 0.5 * Dot(Vorticity(GradientAt(view, noBoundary, VectorAt{vectors}, i)), momentArms[i])
                : 0;
        view.ForEachLink(i, [&](const NodeLink& link) {
          outflow += 0.5 * (link.conductance * Dot(vectors[i] + link.Seen(vectors[link.other]), link.offset) +
                            Dot(fits[i] + link.Seen(fits[link.other]), link.skew));
        });
        view.ForEachBoundaryFace(
            i, [&](Index p, const BoundaryFace& face) { outflow += boundary[p][0] * Norm(face.area); });
        return outflow;
      });
}

Buffer<Vec3> GradientsOf(const DiscreteLaplacian& laplacian, Span<const double> potential,
                         const BoundaryData<1>& boundary) {
  const LaplacianView view = laplacian.Read();
  return laplacian.layout.Tabulate<Vec3>(
      "differentiate potential", GYRE_LAMBDA(Index i) {
        Vec3 gradient = view.Has(i) ? GradientAt(view, boundary, ScalarAt{potential}, i)[0] : Vec3{};
        // At a boundary point, use the Neumann data, since a one-sided difference is only of first order.
        view.ForEachBoundaryFace(i, [&](Index p, const BoundaryFace& face) {
          if (face.faceInCell == kNone && !boundary.values.Empty()) {
            const Vec3 normal = Normalized(face.area);
            gradient += normal * (boundary[p][0] - Dot(gradient, normal));
          }
        });
        return gradient;
      });
}

Potential SolveForPotential(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const NodeVectors& vectors,
                            bool isDirichlet, const SolveOptions& options, bool wantsGradients) {
  PoissonProblem& problem =
      ProblemOf(mesh, laplacian, isDirichlet, MakeConditions(laplacian, isDirichlet, Nowhere(), Nowhere()));
  const Buffer<Vec<1>> outwards = OutwardComponents(laplacian, vectors);
  const Span<const ConditionKind> kinds = problem.BoundaryConditions().boundaryKinds;
  Buffer<double> source =
      laplacian.hasMortars && laplacian.isSkew
          ? OutflowsOverMortars(laplacian, vectors.atNodes.Read(), {kinds, outwards.Read()})
          : Outflows(laplacian, vectors.atNodes.Read(), outwards.Read());
  const BoundaryData<1> boundary{kinds, isDirichlet ? Span<const Vec<1>>() : outwards.Read()};
  Potential potential;
  potential.values = problem.Solve({std::move(source), {}, boundary.values}, options, potential.report);
  potential.gradients =
      wantsGradients ? GradientsOf(laplacian, potential.values.Read(), boundary) : Buffer<Vec3>();
  return potential;
}

} // namespace

NodeVectors ReadVectors(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian,
                        const DeviceField& field) {
  const FieldView<3> values = field.Components<3>();
  const Span<const std::uint8_t> present = laplacian.present.Read();
  const Buffer<PatchValue<3>> patchBuffer = ReadPatchValues<3>(
      mesh, laplacian, field.Where() == Location::Cells ? PartialOf(field) : PartialField());
  const Span<const PatchValue<3>> patches = patchBuffer.Read();
  const auto hasValue = GYRE_LAMBDA(Index i) {
    return patches[i].exists != 0 && IsFinite(patches[i].value);
  };
  return {
      laplacian.layout.Tabulate<Vec3>(
          "read vectors", GYRE_LAMBDA(Index i) { return present[i] != 0 ? values[i] : Vec3{}; }),
      Tabulate<ConditionKind>(
          "find wall values", patches.Count(),
          GYRE_LAMBDA(Index i) { return hasValue(i) ? ConditionKind::Dirichlet : ConditionKind::Unknown; }),
      Tabulate<Vec3>(
          "read wall values", patches.Count(),
          GYRE_LAMBDA(Index i) { return hasValue(i) ? patches[i].value : Vec3{}; })};
}

Potential FindPotential(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, const NodeVectors& vectors,
                        bool isDirichlet, const SolveOptions& options, bool wantsGradients) {
  Potential potential =
      laplacian.isTooNonOrthogonal
          ? Potential()
          : SolveForPotential(mesh, laplacian, vectors, isDirichlet, options, wantsGradients);
  if (laplacian.isTooNonOrthogonal || ShouldRetryThroughPoints(laplacian, potential.report, options)) {
    const ThroughPoints through(mesh, laplacian);
    potential = SolveForPotential(mesh, through.Points(), {through.ToPoints(vectors.atNodes.Read())},
                                  isDirichlet, options, wantsGradients);
    potential.values = through.ToCells(potential.values);
    potential.gradients = wantsGradients ? through.ToCells(potential.gradients) : Buffer<Vec3>();
  }
  RequireSolved(potential.report, options);
  return potential;
}

} // namespace gyre::GYRE_BACKEND
