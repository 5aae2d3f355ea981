#pragma once

#include "Analysis/FrontTracking/FrontTracking.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// One step of the classical Runge-Kutta method.
void MoveInTestField(Span<Vec3> points, const FrontOptions& options, double time, double duration);

/// The longest step for the motion along the normals after which the front can still be remeshed.
double LongestNormalStep(const FrontOptions& options, double dx);

/// The same method, in as many steps as keep it stable.
void MoveAlongNormals(const TriangleMeshView& mesh, const FrontOptions& options, double dx, double duration,
                      FrontTimings& timings);

/// A move by a flow over the longest that is wanted. It may change each edge by a few percent, or else move
/// its ends by a part of dx.
double StrainOf(const TriangleMeshView& mesh, Span<const Vec3> before, double dx);

} // namespace gyre::GYRE_BACKEND
