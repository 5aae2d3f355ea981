#pragma once

#include "Toolkit/Fronts/Remesh/Editor.h"

/// Where the new point of an edge goes.
namespace gyre::GYRE_BACKEND {

/// Whether the normal of each triangle around p is within this angle of the point's.
GYRE_FN bool LiesFlatAt(const Workpiece& work, Index p, double minCosine) {
  const PointFrame& frame = work.frames[p];
  bool liesFlat = true;
  work.mesh.ForEachSpoke(p, [&](Index side) {
    const Vec3 normal = NormalOf(work.mesh.TriangleAt(side));
    // A sliver's normal may point anywhere.
    liesFlat =
        liesFlat && Dot(normal, frame.normal) >= minCosine * Norm(normal) - 1e-3 * frame.squaredSpacing;
  });
  return liesFlat;
}

/// The edges of the rim before and after one of its points.
struct RimBend {
  Vec3 before;
  Vec3 after;

  GYRE_FN RimBend(const TriangleMeshView& mesh, Index p)
      : before(mesh.Along(mesh.RimSideAt(p, false))), after(mesh.Along(mesh.RimSideAt(p, true))) {}

  GYRE_FN bool IsCorner() const {
    constexpr double kMinCosine = 0.82;
    return Dot(before, after) <= kMinCosine * Norm(before) * Norm(after);
  }

  /// From the middle of a chord to the parabola through the three points.
  GYRE_FN Vec3 BulgeOver(const Vec3& chord) const {
    return (Normalized(before) - Normalized(after)) *
           (0.25 * SquaredNorm(chord) / (Norm(before) + Norm(after)));
  }
};

/// The middle of an edge, lifted onto the fits at its ends. Their errors of third order cancel in the mean.
GYRE_FN Vec3 MiddleOnSurface(const Workpiece& work, Index side) {
  constexpr double kMaxBulge = 0.15;
  // On a crease of a right angle or more a fit means nothing, and would bend the flat faces beside it.
  constexpr double kCreaseCosine = 0.73;
  const TriangleMeshView& mesh = work.mesh;
  const Vec3 chord = mesh.Along(side);
  Vec3 bulge{};
  int count = 0;
  for (int end = 0; end < 2; ++end) {
    const Index p = end == 0 ? mesh.From(side) : mesh.To(side);
    if (mesh.twins[side] == kNone) {
      if (const RimBend bend(mesh, p); !bend.IsCorner()) {
        bulge += bend.BulgeOver(chord);
        ++count;
      }
    } else if (LiesFlatAt(work, p, kCreaseCosine)) {
      bulge += QuadricFit(mesh, work.frames, p).Fit(Stencil::TwoRing).BulgeOver(chord);
      ++count;
    }
  }
  const Vec3 middle = mesh.points[mesh.From(side)] + chord * 0.5;
  const double height = Norm(bulge);
  return height > 0 && std::isfinite(height)
             ? middle + bulge * Min(1.0 / count, kMaxBulge * Norm(chord) / height)
             : middle;
}

} // namespace gyre::GYRE_BACKEND
