#pragma once

#include "Toolkit/Fronts/Remesh/EdgeEditor.h"

/// Vertex placement: where the new point of a split or a collapse goes.
namespace gyre::GYRE_BACKEND {

/// Whether the normal of each triangle around p is within this angle of the point's.
GYRE_FN bool LiesFlatAt(const EditContext& context, Index p, double minCosine) {
  const PointFrame& frame = context.frames[p];
  bool liesFlat = true;
  context.mesh.ForEachSpoke(p, [&](Index halfEdge) {
    const Vec3 normal = NormalOf(context.mesh.TriangleAt(halfEdge));
    // A sliver's normal may point anywhere.
    liesFlat =
        liesFlat && Dot(normal, frame.normal) >= minCosine * Norm(normal) - 1e-3 * frame.squaredSpacing;
  });
  return liesFlat;
}

/// Whether p's neighbours lie in its tangent plane, to within the rounding of single precision.
GYRE_FN bool IsInsidePlanarFace(const EditContext& context, Index p) {
  constexpr double kSquaredSine = 1e-12;
  const TriangleMeshView& mesh = context.mesh;
  bool isPlanar = true;
  mesh.ForEachSpoke(p, [&](Index halfEdge) {
    const double height = isPlanar ? Dot(mesh.Along(halfEdge), context.frames[p].normal) : 0;
    isPlanar = isPlanar && height * height <= kSquaredSine * context.frames[p].squaredSpacing;
  });
  return isPlanar;
}

/// The boundary edges before and after a point of the boundary.
struct BoundaryBend {
  Vec3 before;
  Vec3 after;

  GYRE_FN BoundaryBend(const TriangleMeshView& mesh, Index p)
      : before(mesh.Along(mesh.BoundaryHalfEdgeAt(p, false))),
        after(mesh.Along(mesh.BoundaryHalfEdgeAt(p, true))) {}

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

/// The midpoint of an edge, lifted onto the quadrics fitted at its ends. Their third-order errors cancel in
/// the mean.
GYRE_FN Vec3 MidpointOnSurface(const EditContext& context, Index halfEdge, PlacingGang gang) {
  using HalfGang = Gang<kPlacersOnGpu / 2>;
  const HalfGang half{gang.member % HalfGang::kSize};
  constexpr double kMaxBulge = 0.15;
  // On a crease of a right angle or more a fit means nothing, and would bend the flat faces beside it.
  constexpr double kCreaseCosine = 0.73;
  const TriangleMeshView& mesh = context.mesh;
  const Vec3 chord = mesh.Along(halfEdge);
  Vec3 bulge{};
  int count = 0;
  // Each half of the gang takes one end.
  for (int end = gang.member / HalfGang::kSize; end < 2; end += PlacingGang::kSize / HalfGang::kSize) {
    const Index p = end == 0 ? mesh.From(halfEdge) : mesh.To(halfEdge);
    if (mesh.twins[halfEdge] == kNone) {
      if (const BoundaryBend bend(mesh, p); !bend.IsCorner()) {
        bulge += bend.BulgeOver(chord);
        ++count;
      }
    } else if (IsInsidePlanarFace(context, p)) {
      // The fit is dear among the fans of a CAD face, and would only feel the crease that ends it.
      ++count;
    } else if (LiesFlatAt(context, p, kCreaseCosine)) {
      bulge += HeightFit<2, HalfGang>(mesh, context.frames, p, half).Fit(Stencil::TwoRing).BulgeOver(chord);
      ++count;
    }
  }
  bulge = gang.Sum(half.member == 0 ? bulge : Vec3{});
  count = gang.Sum(half.member == 0 ? count : 0);
  const Vec3 middle = mesh.points[mesh.From(halfEdge)] + chord * 0.5;
  const double height = Norm(bulge);
  return height > 0 && std::isfinite(height)
             ? middle + bulge * Min(1.0 / count, kMaxBulge * Norm(chord) / height)
             : middle;
}

} // namespace gyre::GYRE_BACKEND
