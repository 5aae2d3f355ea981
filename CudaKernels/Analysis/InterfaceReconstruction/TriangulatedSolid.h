#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Math/Polytope.h"
#include "Core/Math/Triangle.h"

namespace gyre::GYRE_BACKEND {

/// The part of a solid behind a plane, and the cap: the face that the plane adds to it.
struct PlaneCut {
  Plane plane;
  Mass mass;
  Vec3 capCentroid;
  /// The cap's second moment about its centroid.
  Mat3 capMoment;
};

/// A solid as the triangles around it, all wound the same way. It need not be convex or in one piece.
class TriangulatedSolid {
public:
  GYRE_FN explicit TriangulatedSolid(Span<const Triangle> faces) : faces_(faces) {
    // Moments about a corner avoid cancellation in a small solid.
    const Vec3 corner = faces.Empty() ? Vec3{} : faces[0][0];
    Mat3 second{};
    for (const Triangle& placed : faces) {
      const Triangle face = placed - Triangle{{corner, corner, corner}};
      const double size = Determinant(face) / 6;
      const Vec3 sum = face[0] + face[1] + face[2];
      whole += {size, sum * (size / 4)};
      second +=
          (Outer(face[0], face[0]) + Outer(face[1], face[1]) + Outer(face[2], face[2]) + Outer(sum, sum)) *
          (size / 20);
      extent = Max(extent, MaxAbs(placed));
    }
    covariance = second / whole.size - Outer(whole.Centroid(), whole.Centroid());
    sense_ = whole.size < 0 ? -1 : 1;
    whole = Mass{whole.size, whole.moment + corner * whole.size} * sense_;
  }

  /// Volume matching: finds the plane with this normal that cuts off this volume, by Newton's method
  /// safeguarded by bisection. It starts from the plane through `guess`.
  GYRE_COLD_FN PlaneCut MatchVolume(const Vec3& normal, double volume, const Vec3& guess) const {
    constexpr int kMaxSteps = 80;
    Vec3 lowest{};
    double low = kInfinity;
    double high = -kInfinity;
    for (const Triangle& face : faces_) {
      for (const Vec3& corner : face.items) {
        lowest = Dot(normal, corner) < low ? corner : lowest;
        low = Min(low, Dot(normal, corner));
        high = Max(high, Dot(normal, corner));
      }
    }
    const double bottom = low;
    double offset = Dot(normal, guess);
    for (int step = 0;; ++step) {
      offset = offset > low && offset < high ? offset : (low + high) / 2;
      const Plane plane{normal, offset};
      // Cones from an apex on the plane need no term for the cap, and an apex near a small piece avoids
      // cancellation.
      const Vec3 apex = lowest + normal * (offset - bottom);
      Mass mass{};
      PlanarMoments cap;
      for (const Triangle& face : faces_) {
        AddBehind(face, plane, apex, mass, cap);
      }
      const double surplus = mass.size - volume;
      if (std::fabs(surplus) <= 1e-14 * volume + 1e-15 * extent * cap.area || step == kMaxSteps ||
          high - low <= 1e-16 * extent) {
        const Vec3 middle = cap.area > 0 ? cap.first / cap.area : Vec3{};
        return {plane,
                {mass.size, mass.moment + apex * mass.size},
                apex + middle,
                cap.second - Outer(cap.first, middle)};
      }
      (surplus > 0 ? high : low) = offset;
      // Near a corner, edge or face the volume grows as a power of the depth, and this step is exact.
      const double depth = offset - bottom;
      const bool isFarOff = std::fabs(surplus) > 0.1 * volume && mass.size > 0;
      offset = isFarOff ? bottom + depth * std::pow(volume / mass.size, mass.size / (depth * cap.area))
                        : offset - surplus / cap.area;
    }
  }

  Mass whole{};
  /// The second central moment, divided by the volume.
  Mat3 covariance;
  double extent = 0;

private:
  GYRE_FN void AddCone(const Vec3& a, const Vec3& b, const Vec3& c, Mass& mass) const {
    const double size = Dot(a, Cross(b, c)) * (sense_ / 6);
    mass += {size, (a + b + c) * (size / 4)};
  }

  GYRE_FN void AddBehind(const Triangle& face, const Plane& plane, const Vec3& apex, Mass& mass,
                         PlanarMoments& cap) const {
    const Vec3 heights{plane.HeightOf(face[0]), plane.HeightOf(face[1]), plane.HeightOf(face[2])};
    const int above = (heights[0] > 0 ? 1 : 0) + (heights[1] > 0 ? 1 : 0) + (heights[2] > 0 ? 1 : 0);
    if (above == 0) {
      AddCone(face[0] - apex, face[1] - apex, face[2] - apex, mass);
    }
    if (above == 0 || above == 3) {
      return;
    }
    // Corner a is alone on its side.
    const int a = (heights[0] > 0) == (above == 1) ? 0 : ((heights[1] > 0) == (above == 1) ? 1 : 2);
    const Vec3 lone = face[a] - apex;
    const Vec3 next = face[(a + 1) % 3] - apex;
    const Vec3 last = face[(a + 2) % 3] - apex;
    const double height = plane.HeightOf(face[a]);
    const Vec3 toNext = CrossingBetween(lone, height, next, plane.HeightOf(face[(a + 1) % 3]));
    const Vec3 toLast = CrossingBetween(lone, height, last, plane.HeightOf(face[(a + 2) % 3]));
    AddCone(above == 1 ? next : lone, above == 1 ? toLast : toNext, above == 1 ? toNext : toLast, mass);
    if (above == 1) {
      AddCone(next, last, toLast, mass);
    }
    cap.AddTriangle({}, toNext, toLast,
                    Dot(plane.normal, Cross(toNext, toLast)) * (above == 1 ? sense_ : -sense_) / 2);
  }

  Span<const Triangle> faces_;
  double sense_;
};

} // namespace gyre::GYRE_BACKEND
