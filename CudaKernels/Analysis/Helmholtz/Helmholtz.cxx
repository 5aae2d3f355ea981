#include "Analysis/Helmholtz/Helmholtz.h"

#include "Toolkit/Laplacian/Fields/NodeResults.h"
#include "Toolkit/Laplacian/Fields/Potential.h"
#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Vec3> Difference(Span<const Vec3> a, Span<const Vec3> b) {
  return Tabulate<Vec3>(
      "subtract vectors", a.Count(), GYRE_LAMBDA(Index i) { return a[i] - b[i]; });
}

/// The stream function's gradient is the velocity rotated by 90 degrees, times r for Stokes' stream function.
/// It changes sign in a symmetry plane, and may rise from one period to the next, so its Laplacian is not
/// coupled across those faces.
PoissonResult FindStreamFunction(DeviceMesh& mesh, const DiscreteLaplacian& laplacian,
                                 const Buffer<Vec3>& velocities, const SolveOptions& options) {
  const auto open = LaplacianOf(mesh, laplacian.location, Copy(laplacian.liveCells.Read()), false);
  const auto velocityAt = NodeValues<3>::Of(mesh, laplacian, AsField(velocities));
  const LaplacianView view = open->Read();
  const Revolution body = mesh.Boundaries().revolution;
  const Vec3 normal = laplacian.planeNormal;
  const NodeVectors turned{open->layout.Tabulate<Vec3>(
      "rotate vectors", GYRE_LAMBDA(Index i) {
        const Vec3 about =
            body.Exists() ? Cross(body.axis.direction, body.axis.Radial(view.positions[i])) : normal;
        return view.Has(i) ? Cross(about, velocityAt(i)) : Vec3{};
      })};
  const Potential stream = FindPotential(mesh, *open, turned, false, options);
  return {DeliverScalars(mesh, *open, stream.values, options.resultType), stream.report};
}

HelmholtzResult DecomposeOnMesh(DeviceMesh& mesh, const HelmholtzInput& input, const SolveOptions& options) {
  Run::Current().BeginRound(0.3, 0.5);
  const DeviceField field(input.vectors, mesh);
  const auto laplacian =
      LaplacianAroundHoles(mesh, {field.Where(), PartialOf(field), {}, {}, field.ValidElsewhere()});
  const NodeVectors vectors = ReadVectors(mesh, *laplacian, field);
  const bool isPlane = laplacian->IsPlane() || mesh.Boundaries().revolution.Exists();

  Run::Current().BeginRound(0.5, isPlane ? 0.75 : 1);
  const Potential potential = FindPotential(mesh, *laplacian, vectors, input.keepsThroughFlow, options, true);
  const Buffer<Vec3>& irrotational = potential.gradients;
  const Buffer<Vec3> solenoidal = Difference(vectors.atNodes.Read(), irrotational.Read());
  HelmholtzResult result{
      DeliverNodes(mesh, *laplacian, AsField(solenoidal), options.resultType),
      DeliverNodes(mesh, *laplacian, AsField(irrotational), options.resultType),
      {DeliverScalars(mesh, *laplacian, potential.values, options.resultType), potential.report}};
  if (isPlane) {
    Run::Current().BeginRound(0.75, 1);
    result.streamFunction = FindStreamFunction(mesh, *laplacian, solenoidal, options);
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::HelmholtzResult gyre::DecomposeOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                         const HelmholtzInput& input,
                                                                         const SolveOptions& options) {
  return GYRE_BACKEND::DecomposeOnMesh(GYRE_BACKEND::DeviceMesh::From(mesh), input, options);
}
