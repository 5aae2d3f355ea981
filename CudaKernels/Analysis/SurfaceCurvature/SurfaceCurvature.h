#pragma once

#include "Mesh/MeshInput.h"
#include "Toolkit/Surface/CurvatureArrays.h"
#include "Toolkit/Surface/Stencil.h"

/// Normals and curvatures of a surface. docs/front-tracking.md describes the method.
namespace gyre {

struct CurvatureOptions {
  Stencil stencil = Stencil::TwoRing;
  ScalarType resultType = ScalarType::Float64;
};

template <Device>
CurvatureArrays ComputeCurvatureOn(Mesh& mesh, const CurvatureOptions& options);
template <>
CurvatureArrays ComputeCurvatureOn<Device::Cpu>(Mesh& mesh, const CurvatureOptions& options);
template <>
CurvatureArrays ComputeCurvatureOn<Device::Cuda>(Mesh& mesh, const CurvatureOptions& options);

/// At the points of 2D cells, or of the outer faces of solids. Other points get zeros. Collective.
inline CurvatureArrays ComputeCurvature(Mesh& mesh, const CurvatureOptions& options) {
  return Dispatch([&](auto device) { return ComputeCurvatureOn<device>(mesh, options); });
}

} // namespace gyre
