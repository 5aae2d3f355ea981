#pragma once

#include "Mesh/Cells/CellParts.h"
#include "Toolkit/Shapes/Scene.h"

/// The nodes of a binary space partition of a cell. All coordinates are relative to the cell's origin.
namespace gyre::GYRE_BACKEND {

/// The intersection of a box, whose sides may be infinite, and some half-spaces.
struct CellRegion {
  static constexpr int kMaxCuts = 16;
  Box box;
  Span<const Plane> cuts;

  GYRE_FN void Clip(const CellPart& part, Polytope& piece) const {
    piece.Reset(part.corners, part.count);
    Clip(piece);
  }

  GYRE_FN void Clip(Polytope& piece) const {
    for (int side = 0; side < 6; ++side) {
      Plane plane{{}, side < 3 ? -box.low[side] : box.high[side - 3]};
      plane.normal[side % 3] = side < 3 ? -1 : 1;
      if (plane.offset < kInfinity) {
        piece.Clip(plane);
      }
    }
    for (const Plane& cut : cuts) {
      piece.Clip(cut);
    }
  }
};

/// Whether some of an item may lie inside the plane by more than rounding.
GYRE_FN bool ReachesInside(const SceneView& scene, Index item, const Vec3& origin, const Plane& plane) {
  if (!scene.SolidOf(item).IsSurface()) {
    return true;
  }
  double lowest = kInfinity;
  double farthest = 0;
  for (const Vec3& corner : scene.triangles[item].items) {
    lowest = Min(lowest, plane.HeightOf(corner - origin));
    farthest = Max(farthest, MaxAbs(corner - origin));
  }
  return lowest < -2 * kRounding * farthest;
}

/// Whether some of an item may lie in a region. A long triangle may reach inside each cut and yet miss the
/// region.
GYRE_COLD_FN bool ReachesInside(const SceneView& scene, Index item, const Vec3& origin,
                                const CellRegion& region) {
  if (!scene.SolidOf(item).IsSurface()) {
    return true;
  }
  const Triangle corners = scene.triangles[item] - Triangle{{origin, origin, origin}};
  Polytope piece;
  piece.Reset(corners.items, 3);
  region.Clip(piece);
  return piece.Count() > 0;
}

/// Bisection cannot separate slivers that run right through a box, but a plane along one of them can. Of a
/// few such planes, this returns the one that leaves the fewest of a sample of the items on its fuller side.
/// Its normal is zero unless it does clearly better than no cut, and better than the bisector.
GYRE_COLD_FN Plane CutAlongSlivers(const SceneView& scene, Span<const Index> items, const Vec3& origin,
                                   double extent, const Plane& bisector) {
  constexpr int kCandidates = 6;
  constexpr int kSamples = 20;
  constexpr int kMaxKept = 16;
  // A sliver's width as a share of its length. Near the hub of a fan it is far narrower than at its base.
  constexpr double kMaxWidth = 0.125;
  const auto pick = [&](int k, int count) {
    return items[static_cast<Index>((2 * k + 1) * std::int64_t{items.Count()} / (std::int64_t{2} * count))];
  };
  const auto keptBy = [&](const Plane& plane) {
    int inside = 0;
    int outside = 0;
    for (int k = 0; k < kSamples; ++k) {
      inside += ReachesInside(scene, pick(k, kSamples), origin, plane) ? 1 : 0;
      outside += ReachesInside(scene, pick(k, kSamples), origin, plane.Flipped()) ? 1 : 0;
    }
    return Max(inside, outside);
  };
  Plane best{};
  int fewest = kMaxKept + 1;
  for (int k = 0; k < kCandidates && !items.Empty(); ++k) {
    if (!scene.SolidOf(pick(k, kCandidates)).IsSurface()) {
      continue;
    }
    const Triangle& triangle = scene.triangles[pick(k, kCandidates)];
    Vec3 edge{};
    Vec3 start{};
    for (int side = 0; side < 3; ++side) {
      const Vec3 along = triangle[(side + 1) % 3] - triangle[side];
      start = SquaredNorm(along) > SquaredNorm(edge) ? triangle[side] - origin : start;
      edge = SquaredNorm(along) > SquaredNorm(edge) ? along : edge;
    }
    const Vec3 normal = NormalOf(triangle);
    const bool isSliver = Norm(edge) > extent && Norm(normal) > 0 &&
                          Norm(normal) < Max(0.5 * extent, kMaxWidth * Norm(edge)) * Norm(edge);
    // The plane through the long edge separates the sliver from its neighbours, and its own plane separates
    // it from other sheets.
    for (int turn = 0; turn < 2 && isSliver; ++turn) {
      const Vec3 across = Normalized(turn == 0 ? Cross(Normalized(normal), edge) : normal);
      const Plane plane{across, Dot(across, start)};
      if (const int kept = keptBy(plane); kept < fewest) {
        best = plane;
        fewest = kept;
      }
    }
  }
  return fewest <= kMaxKept && fewest < keptBy(bisector) ? best : Plane{};
}

/// Drops the cuts that the others and a finite box make redundant, and returns the rest.
GYRE_COLD_FN Span<const Plane> PruneCuts(const Box& box, Span<Plane> cuts) {
  Vec3 corners[8];
  for (int k = 0; k < 8; ++k) {
    corners[k] = {((k + 1) & 2 ? box.high : box.low)[0], (k & 2 ? box.high : box.low)[1],
                  (k & 4 ? box.high : box.low)[2]};
  }
  const double slack = 2 * kRounding * Max(MaxAbs(box.low), MaxAbs(box.high));
  Polytope piece;
  Index count = cuts.Count();
  for (Index k = count - 1; k >= 0; --k) {
    piece.Reset(corners, 8);
    for (Index other = 0; other < count; ++other) {
      if (other != k) {
        piece.Clip(cuts[other]);
      }
    }
    bool isNeeded = false;
    for (int v = 0; v < piece.Count(); ++v) {
      isNeeded = isNeeded || cuts[k].HeightOf(piece.Corners()[v]) > slack;
    }
    if (!isNeeded) {
      cuts[k] = cuts[--count];
    }
  }
  return cuts.Slice(0, count);
}

} // namespace gyre::GYRE_BACKEND
