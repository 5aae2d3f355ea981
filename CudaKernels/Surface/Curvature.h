#pragma once

#include "Exec/DeviceResult.h"
#include "Surface/CurvatureArrays.h"
#include "Surface/Quadric.h"

namespace gyre::GYRE_BACKEND {

struct Curvature {
  Vec3 normal;
  double mean;
  double gauss;
  double stiffness;
};

Buffer<PointFrame> FindFrames(const TriangleMeshView& mesh);
Buffer<Curvature> FitCurvatures(const TriangleMeshView& mesh, Stencil stencil);
CurvatureArrays DeliverCurvatures(Span<const Curvature> curvatures, ScalarType type);

} // namespace gyre::GYRE_BACKEND
