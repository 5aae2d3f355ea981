#pragma once

#include "Analysis/FrontTracking/FrontTracking.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Moves the points through an analytic test flow, by one step of the classical Runge-Kutta method.
void MoveInTestField(Span<Vec3> points, const FrontOptions& options, double time, double duration);

/// The longest step for the motion along the normals after which the front can still be remeshed.
double LongestNormalStep(const FrontOptions& options, double dx);

/// Integrates dx/dt = n (a - b H) by the classical Runge-Kutta method, in as many substeps as keep it stable.
void MoveAlongNormals(const TriangleMeshView& mesh, const FrontOptions& options, double dx, double duration,
                      FrontTimings& timings);

/// The ratio of a move by the flow to the longest that is wanted. A move may change each edge by a few
/// percent, or else shift its ends by a fraction of dx.
double StrainRatio(const TriangleMeshView& mesh, Span<const Vec3> before, double dx);

} // namespace gyre::GYRE_BACKEND
