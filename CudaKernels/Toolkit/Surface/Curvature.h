#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Toolkit/Surface/CurvatureArrays.h"
#include "Toolkit/Surface/Quadric.h"
#include "Toolkit/Surface/SurfaceShare.h"

namespace gyre::GYRE_BACKEND {

struct Curvature {
  Vec3 normal;
  double mean;
  double gauss;
  /// As Quadric::stiffness.
  double stiffness;

  /// Half the difference of the principal curvatures.
  GYRE_FN double Spread() const { return std::sqrt(Max(0.0, mean * mean - gauss)); }
};

Buffer<PointFrame> FindFrames(const TriangleMeshView& mesh);
/// Fits a quadric at each point, and nothing more.
Buffer<Curvature> FitCurvatures(const TriangleMeshView& mesh, Stencil stencil);
/// The estimate that filters put out. With two rings, it fits a cubic where the stencil is asymmetric, and
/// denoises the result. On a surface that is spread, it holds at the points that this rank owns.
Buffer<Curvature> EstimateCurvatures(const TriangleMeshView& mesh, Stencil stencil,
                                     const SurfaceShare& share = {});
/// The rings of ghosts that it needs: three to judge noise, three for a fit there, and one for its normals.
constexpr int kRingsOfCurvature = 7;
CurvatureArrays DeliverCurvatures(Span<const Curvature> curvatures, ScalarType type);

} // namespace gyre::GYRE_BACKEND
