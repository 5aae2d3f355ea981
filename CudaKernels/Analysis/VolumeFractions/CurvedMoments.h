#pragma once

#include "Analysis/VolumeFractions/DiscCut.h"

/// The volume and first moment of the part of a polytope inside a sphere or a cylinder, in closed form. The
/// divergence theorem turns them into integrals over the flat faces alone, by fields that have no flux
/// through the curved one.
namespace gyre::GYRE_BACKEND {

/// The solid angle of a triangle at the origin, after Van Oosterom and Strackee (1983).
GYRE_FN double SolidAngle(const Vec3& apex, const Vec3& toA, const Vec3& toB) {
  const Vec3 a = apex + toA;
  const Vec3 b = apex + toB;
  const double below =
      Norm(apex) * (Norm(a) * Norm(b) + Dot(a, b)) + Dot(apex, a) * Norm(b) + Dot(apex, b) * Norm(a);
  return 2 * std::atan2(Dot(apex, Cross(toA, toB)), below);
}

/// The solid angle at a sphere's centre of a segment of one of its circles. `cosine` is that of the angle
/// that the circle's radius spans there.
GYRE_FN double SolidAngleOfSegment(double halfAngle, double cosine, double squaredSine) {
  if (std::fabs(halfAngle) > 0.25) {
    const double gap = squaredSine / (1 + cosine);
    const double sine = std::sin(halfAngle);
    return 2 * (gap * halfAngle - std::atan2(gap * sine * std::cos(halfAngle), 1 - gap * sine * sine));
  }
  const double tangent = std::tan(halfAngle);
  double sum = 0;
  double power = -tangent;
  double factor = 0;
  for (int n = 3; n < 32; n += 2) {
    power *= -tangent * tangent;
    factor = squaredSine + cosine * cosine * factor;
    sum += power * factor / n;
  }
  return 2 * cosine * sum;
}

/// Clips a face to the round. For a sphere, returns the signed solid angle, at its centre, of the part of the
/// face outside it.
GYRE_FN double CutFace(DiscCut& cut, const Polytope::Loop& loop, const SphereOrCylinder& sphere,
                       const Vec3& normal, const Vec3& corner, bool isFar) {
  const double height = std::fabs(cut.height);
  const double sign = cut.height < 0 ? -1 : 1;
  const double cosine = height / sphere.radius;
  // For a distant centre, triangles about a corner avoid cancellation. For a near one their angles are
  // discontinuous, and those about the centre's projection are not.
  const auto fromCorner = [&](const Vec3& a, const Vec3& b) {
    return SolidAngle(corner - sphere.centre, a - corner, b - corner);
  };
  double angle = 0;
  const auto outside = [&](const Vec3& a, const Vec3& b) {
    if (!sphere.IsSphere()) {
      return;
    }
    const Vec3 from = cut.FromCentre(a);
    const double below = (Norm(a - sphere.centre) + height) * (Norm(b - sphere.centre) + height) +
                         Dot(from, cut.FromCentre(b));
    angle += isFar ? fromCorner(a, b) : sign * 2 * std::atan2(Dot(normal, Cross(from, b - a)), below);
  };
  const auto arc = [&](const Vec3& from, const Vec3& to, double halfAngle) {
    if (!sphere.IsSphere()) {
      return;
    }
    const double squaredSine = cut.squaredRadius / (sphere.radius * sphere.radius);
    angle -= isFar ? fromCorner(from, to) + sign * SolidAngleOfSegment(halfAngle, cosine, squaredSine)
                   : sign * 2 * halfAngle * squaredSine / (1 + cosine);
  };
  cut.Cut(loop, outside, arc);
  return angle;
}

/// `diameter` is at least the polytope's, and some corner must lie outside the round.
GYRE_COLD_FN Mass MomentsInside(const Polytope& polytope, double diameter, const SphereOrCylinder& placed) {
  const Vec3 corner = polytope.Corners()[0];
  const bool isFar = 2 * diameter < placed.radius;
  const Vec3 origin = isFar ? corner : corner - placed.RadiusTo(corner);
  const SphereOrCylinder round = placed.From(origin);
  const double cube = round.radius * round.radius * round.radius;
  Mass mass{};
  double solidAngle = 0;
  bool isMet = false;
  polytope.ForEachFace([&](const Polytope::Loop& loop) {
    const Vec3 doubled = loop.Normal();
    if (Norm(doubled) < 1e-15 * diameter * diameter) {
      return;
    }
    const Vec3 normal = Normalized(doubled);
    DiscCut cut(round, origin, normal, loop[0]);
    solidAngle += CutFace(cut, loop, round, normal, loop[0] - origin, isFar);
    isMet = isMet || cut.isMet;
    const PlanarMoments& face = cut.moments;
    if (polytope.IsFlat()) {
      mass += {face.area, face.first};
    } else if (round.IsSphere()) {
      const double power =
          Trace(face.second) - 2 * Dot(round.centre, face.first) + round.PowerOf({}) * face.area;
      mass += {cut.height * face.area / 3, normal * (power / 2)};
    } else {
      const Vec3 spread = face.second * round.axis;
      const Mass column{Dot(face.first, round.axis), spread - round.axis * (Dot(spread, round.axis) / 2)};
      mass += column * Dot(normal, round.axis);
    }
  });
  if (round.IsSphere() && !polytope.IsFlat()) {
    // A sphere that meets no face is wholly in or wholly out.
    mass.size += cube / 3 * (isMet ? solidAngle : (solidAngle > 2 * kPi ? 4 * kPi : 0));
    mass.moment += round.centre * mass.size;
  }
  return {mass.size, mass.moment + origin * mass.size};
}

} // namespace gyre::GYRE_BACKEND
