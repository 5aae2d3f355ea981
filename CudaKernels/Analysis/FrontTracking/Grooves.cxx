#include "Analysis/FrontTracking/Grooves.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Whether the edge lies in a groove of a radius below dx, or has folded over, which may look like a ridge.
GYRE_FN bool IsSharp(const TriangleMeshView& mesh, Index side, double sense, double dx) {
  constexpr double kFoldCosine = -0.5;
  // Of dx. A sliver's slightest bend would otherwise count.
  constexpr double kMinWidth = 0.1;
  if (mesh.twins[side] == kNone) {
    return false;
  }
  const Vec3 here = Normalized(NormalOf(mesh.TriangleAt(side)));
  const Vec3 there = Normalized(NormalOf(mesh.TriangleAt(mesh.twins[side])));
  const Vec3 across = mesh.points[mesh.Opposite(side)] - mesh.points[mesh.Apex(side)];
  const double width = Max(kMinWidth * dx, 0.5 * Norm(Cross(Normalized(mesh.Along(side)), across)));
  return Dot(here, there) < kFoldCosine || (sense * Dot(here, across) > 0 && Norm(here - there) * dx > width);
}

/// Halfway to the mean of its neighbours, or on a rim to that of the two along it.
GYRE_FN Vec3 Relaxed(const TriangleMeshView& mesh, Index p) {
  const bool isOnRim = mesh.IsOnRim(p);
  Vec3 sum{};
  int count = 0;
  mesh.ForEachNeighbour(p, [&](Index q, Index side) {
    if (!isOnRim || mesh.twins[side] == kNone) {
      sum += mesh.points[q] - mesh.points[p];
      ++count;
    }
  });
  return mesh.points[p] + sum / (2 * count);
}

} // namespace

void RoundGrooves(const TriangleMeshView& mesh, double sense, double dx) {
  constexpr int kMaxPasses = 32;
  const Components components(mesh);
  const ComponentsView pieces(components);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const Buffer<Index> listed = Select(
        "find grooves", mesh.PointCount(), GYRE_LAMBDA(Index p) {
          bool isSharp = false;
          if (!pieces.IsClosedAt(p)) {
            mesh.ForEachSpoke(p, [&](Index side) { isSharp = isSharp || IsSharp(mesh, side, sense, dx); });
          }
          return isSharp;
        });
    const Span<const Index> sharp = listed.Read();
    if (sharp.Empty()) {
      return;
    }
    const Buffer<Vec3> placeBuffer = Tabulate<Vec3>(
        "relax grooves", sharp.Count(), GYRE_LAMBDA(Index i) { return Relaxed(mesh, sharp[i]); });
    const Span<const Vec3> places = placeBuffer.Read();
    ForEach(
        "move grooves", sharp.Count(), GYRE_LAMBDA(Index i) { mesh.points[sharp[i]] = places[i]; });
  }
}

} // namespace gyre::GYRE_BACKEND
