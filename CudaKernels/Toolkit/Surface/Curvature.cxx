#include "Toolkit/Surface/Curvature.h"

#include "Toolkit/Surface/Denoise.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN Curvature CurvatureOf(const Quadric& quadric) {
  return {quadric.Normal(), quadric.MeanCurvature(), quadric.GaussCurvature(), quadric.stiffness};
}

} // namespace

Buffer<PointFrame> FindFrames(const TriangleMeshView& mesh) {
  return Tabulate<PointFrame>(
      "find frames", mesh.PointCount(), GYRE_LAMBDA(Index p) { return FrameAt(mesh, p); });
}

Buffer<Curvature> FitCurvatures(const TriangleMeshView& mesh, Stencil stencil) {
  constexpr int kCost = 8;
  const Buffer<PointFrame> frameBuffer = FindFrames(mesh);
  const Span<const PointFrame> frames = frameBuffer.Read();
  Buffer<Curvature> result(mesh.PointCount());
  const Span<Curvature> curvatures = result.Write();
  ForEachLong(
      "fit quadrics", mesh.PointCount(), kCost,
      GYRE_LAMBDA(Index p) { curvatures[p] = CurvatureOf(QuadricFit(mesh, frames, p).Fit(stencil)); });
  return result;
}

Buffer<Curvature> EstimateCurvatures(const TriangleMeshView& mesh, Stencil stencil,
                                     const SurfaceShare& share) {
  constexpr int kCost = 8;
  if (stencil != Stencil::TwoRing) {
    return FitCurvatures(mesh, stencil);
  }
  const Buffer<PointFrame> frameBuffer = FindFrames(mesh);
  const Span<const PointFrame> frames = frameBuffer.Read();
  Buffer<Curvature> result(mesh.PointCount());
  Buffer<std::uint8_t> marks(mesh.PointCount());
  const Span<Curvature> curvatures = result.Write();
  const Span<std::uint8_t> isAsymmetric = marks.Write();
  ForEachLong(
      "fit quadrics", mesh.PointCount(), kCost, GYRE_LAMBDA(Index p) {
        QuadricFit fit(mesh, frames, p);
        curvatures[p] = CurvatureOf(fit.Fit(Stencil::TwoRing));
        isAsymmetric[p] = fit.IsAsymmetric() ? 1 : 0;
      });
  ForEachLong(
      "fit cubics", mesh.PointCount(), kCost, GYRE_LAMBDA(Index p) {
        Quadric quadric;
        if (isAsymmetric[p] != 0 && !mesh.IsOnBoundary(p) && CubicFit(mesh, frames, p).TryTwoRings(quadric)) {
          curvatures[p] = CurvatureOf(quadric);
        }
      });
  Denoise(mesh, share, frames, curvatures);
  return result;
}

CurvatureArrays DeliverCurvatures(Span<const Curvature> curvatures, ScalarType type) {
  const std::size_t rows = curvatures.Size();
  DeviceResult results[] = {
      {rows, 3, type}, {rows, 1, type}, {rows, 1, type}, {rows, 1, type}, {rows, 1, type}};
  const RealRows normals = results[0].Reals();
  const RealRows mean = results[1].Reals();
  const RealRows gauss = results[2].Reals();
  const RealRows minimum = results[3].Reals();
  const RealRows maximum = results[4].Reals();
  ForEach(
      "write curvatures", curvatures.Count(), GYRE_LAMBDA(Index p) {
        const Curvature& curvature = curvatures[p];
        const double spread = curvature.Spread();
        for (int k = 0; k < 3; ++k) {
          normals.Set(p, k, curvature.normal[k]);
        }
        mean.Set(p, 0, curvature.mean);
        gauss.Set(p, 0, curvature.gauss);
        minimum.Set(p, 0, curvature.mean - spread);
        maximum.Set(p, 0, curvature.mean + spread);
      });
  return {results[0].Deliver(), results[1].Deliver(), results[2].Deliver(), results[3].Deliver(),
          results[4].Deliver()};
}

} // namespace gyre::GYRE_BACKEND
