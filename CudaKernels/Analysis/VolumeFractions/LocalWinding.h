#pragma once

#include "Toolkit/Shapes/Scene.h"

namespace gyre::GYRE_BACKEND {

/// Winding numbers within one convex region, whose crossing triangles are listed. Once a point well clear of
/// them has cast a ray through the whole surface, other points count only the crossings on their way to it.
class LocalWinding {
public:
  GYRE_FN LocalWinding(const SceneView& scene, Span<const Index> items) : scene_(scene), items_(items) {}

  /// Call it for each new region.
  GYRE_FN void Reset() { solid_ = kNone; }

  /// `isClear` says that no rounding can put the point on the other side of a triangle.
  GYRE_FN int Around(Index solid, const Vec3& point, bool isClear) {
    if (solid == solid_) {
      return winding_ + CrossingsTo(point);
    }
    const int winding = scene_.WindingAround(scene_.solids[solid], point);
    if (isClear && solid_ == kNone) {
      solid_ = solid;
      reference_ = point;
      winding_ = winding;
    }
    return winding;
  }

private:
  /// A shear takes the segment onto the x axis, where the test is watertight (Woop, Benthin and Wald 2013).
  GYRE_FN int CrossingsTo(const Vec3& point) const {
    const Vec3 way = reference_ - point;
    const int axis = MaxAbs(way) == Abs(way[0]) ? 0 : (MaxAbs(way) == Abs(way[1]) ? 1 : 2);
    const auto turned = [axis](const Vec3& a) {
      return axis == 0 ? a : (axis == 1 ? Vec3{a[1], a[2], a[0]} : Vec3{a[2], a[0], a[1]});
    };
    const Vec3 along = turned(way);
    const Vec3 shear{1 / along[0], -along[1] / along[0], -along[2] / along[0]};
    const auto sheared = [&](const Vec3& corner) {
      const Vec3 a = turned(corner - point);
      return Vec3{a[0] * shear[0], std::fma(shear[1], a[0], a[1]), std::fma(shear[2], a[0], a[2])};
    };
    int crossings = 0;
    for (const Index item : items_) {
      if (scene_.owners[item] == solid_) {
        const Triangle& own = scene_.triangles[item];
        const Triangle triangle{{sheared(own[0]), sheared(own[1]), sheared(own[2])}};
        const int beyondPoint = CrossingOf(triangle, {});
        crossings += beyondPoint == 0 ? 0 : beyondPoint - CrossingOf(triangle, {1, 0, 0});
      }
    }
    return along[0] > 0 ? crossings : -crossings;
  }

  const SceneView& scene_;
  Span<const Index> items_;
  /// The surface whose winding number at `reference_` is known.
  Index solid_ = kNone;
  int winding_ = 0;
  Vec3 reference_{};
};

} // namespace gyre::GYRE_BACKEND
