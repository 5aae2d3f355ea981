#include "Analysis/FrontTracking/ConcaveCreases.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Whether the edge lies in a concave crease of a radius below dx, or has folded over, which may look convex.
GYRE_FN bool IsSharp(const TriangleMeshView& mesh, Index halfEdge, double sense, double dx) {
  constexpr double kFoldCosine = -0.5;
  // As a fraction of dx. A sliver's slightest bend would otherwise count.
  constexpr double kMinWidth = 0.1;
  if (mesh.twins[halfEdge] == kNone) {
    return false;
  }
  const Vec3 here = Normalized(NormalOf(mesh.TriangleAt(halfEdge)));
  const Vec3 there = Normalized(NormalOf(mesh.TriangleAt(mesh.twins[halfEdge])));
  const Vec3 across = mesh.points[mesh.Opposite(halfEdge)] - mesh.points[mesh.Apex(halfEdge)];
  const double width = Max(kMinWidth * dx, 0.5 * Norm(Cross(Normalized(mesh.Along(halfEdge)), across)));
  return Dot(here, there) < kFoldCosine || (sense * Dot(here, across) > 0 && Norm(here - there) * dx > width);
}

/// Halfway to the mean of the point's neighbours, or on the boundary to that of its two neighbours along it.
GYRE_FN Vec3 LaplacianSmoothed(const TriangleMeshView& mesh, Index p) {
  const bool isOnBoundary = mesh.IsOnBoundary(p);
  Vec3 sum{};
  int count = 0;
  mesh.ForEachNeighbour(p, [&](Index q, Index halfEdge) {
    if (!isOnBoundary || mesh.twins[halfEdge] == kNone) {
      sum += mesh.points[q] - mesh.points[p];
      ++count;
    }
  });
  return mesh.points[p] + sum / (2 * count);
}

} // namespace

void RoundConcaveCreases(const TriangleMeshView& mesh, double sense, double dx) {
  constexpr int kMaxPasses = 32;
  const Components connected(mesh);
  const ComponentsView components(connected);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const Buffer<Index> listed = Select(
        "find concave creases", mesh.PointCount(), GYRE_LAMBDA(Index p) {
          bool isSharp = false;
          if (!components.IsClosedAt(p)) {
            mesh.ForEachSpoke(
                p, [&](Index halfEdge) { isSharp = isSharp || IsSharp(mesh, halfEdge, sense, dx); });
          }
          return isSharp;
        });
    const Span<const Index> sharp = listed.Read();
    if (sharp.Empty()) {
      return;
    }
    const Buffer<Vec3> placeBuffer = Tabulate<Vec3>(
        "relax concave creases", sharp.Count(),
        GYRE_LAMBDA(Index i) { return LaplacianSmoothed(mesh, sharp[i]); });
    const Span<const Vec3> places = placeBuffer.Read();
    ForEach(
        "move concave creases", sharp.Count(), GYRE_LAMBDA(Index i) { mesh.points[sharp[i]] = places[i]; });
  }
}

} // namespace gyre::GYRE_BACKEND
