#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Toolkit/Surface/CurvatureArrays.h"
#include "Toolkit/Surface/Quadric.h"

namespace gyre::GYRE_BACKEND {

struct Curvature {
  Vec3 normal;
  double mean;
  double gauss;
  double stiffness;

  /// Half the difference of the principal curvatures.
  GYRE_FN double Spread() const { return std::sqrt(Max(0.0, mean * mean - gauss)); }
};

Buffer<PointFrame> FindFrames(const TriangleMeshView& mesh);
/// A quadric at each point.
Buffer<Curvature> FitCurvatures(const TriangleMeshView& mesh, Stencil stencil);
/// What users get. Two rings are fitted by a cubic where they are lopsided, and widened where they are noisy.
Buffer<Curvature> EstimateCurvatures(const TriangleMeshView& mesh, Stencil stencil);
CurvatureArrays DeliverCurvatures(Span<const Curvature> curvatures, ScalarType type);

} // namespace gyre::GYRE_BACKEND
