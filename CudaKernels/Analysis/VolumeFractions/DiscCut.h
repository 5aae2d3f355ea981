#pragma once

#include "Toolkit/Shapes/Solid.h"

namespace gyre::GYRE_BACKEND {

/// The integrals over a segment of the unit disc, with t along its chord and w across, from the chord's
/// middle.
struct SegmentMoments {
  double area = 0;
  double w = 0;
  double tt = 0;
  double ww = 0;

  /// Sums Taylor series, since the closed forms cancel catastrophically for the flat arcs of a large sphere.
  GYRE_FN explicit SegmentMoments(double halfAngle) {
    constexpr int kMaxOrder = 61;
    const double squared = halfAngle * halfAngle;
    double term = halfAngle / 48;
    double twos = 2;
    double threes = 3;
    for (int n = 3; n <= kMaxOrder; n += 2) {
      term *= -squared / (n * (n - 1));
      twos *= 4;
      threes *= 9;
      const double fours = twos * twos;
      area -= term * 24 * twos;
      w += term * (36 + 4 * threes - 48 * n);
      tt += term * (fours - 8 * twos);
      ww += term * ((12 * n - 28) * twos - fours);
      if (n > 5 && std::fabs(term * fours) <= 1e-17 * std::fabs(ww)) {
        break;
      }
    }
  }
};

/// The moments of the part of a convex polygon inside a round. That part is a polygon of chords, plus a
/// segment of a disc for each arc. All of these lie near the polygon, so a large radius costs no precision.
class DiscCut {
public:
  /// All results are relative to `origin`, as the round must be.
  GYRE_FN DiscCut(const SphereOrCylinder& round, const Vec3& origin, const Vec3& normal, const Vec3& onPlane)
      : round_(round), origin_(origin), normal_(normal), onPlane_(onPlane - origin) {
    height = Dot(normal, onPlane_ - round.centre);
    view_ = round.IsSphere() ? normal : round.axis * (Dot(normal, round.axis) < 0 ? -1.0 : 1.0);
    squaredRadius =
        (round.radius - (round.IsSphere() ? height : 0)) * (round.radius + (round.IsSphere() ? height : 0));
  }

  /// Calls outside(a, b) for each stretch of an edge that lies outside, and arc(from, to, halfAngle).
  template <class Outside, class Arc>
  GYRE_FN void Cut(const Polytope::Loop& loop, const Outside& outside, const Arc& arc) {
    Vec3 firstEntry{};
    Vec3 lastExit{};
    bool hasLeft = false;
    bool hasWrapped = false;
    double turned = 0;
    double turnedAtFirst = 0;
    const auto pass = [&](const Vec3& a, const Vec3& b) {
      turned += squaredRadius > 0 ? AngleBetween(a, b) : 0;
      outside(a, b);
    };
    const auto close = [&](const Vec3& entry) {
      // The path outside the round only decides the branch of the angle. Its value comes from the two ends,
      // which is more precise.
      const double angle = AngleBetween(lastExit, entry);
      const double halfAngle = angle / 2 + (turned - angle > kPi ? kPi : 0);
      AddChord(lastExit, entry);
      AddSegment(lastExit, entry, halfAngle);
      arc(lastExit, entry, halfAngle);
    };
    for (int i = 0; i < loop.size; ++i) {
      const Vec3 a = loop[i] - origin_;
      const Vec3 b = loop[i + 1] - origin_;
      const Stretch inside = StretchInside(a, b);
      if (!inside.holdsStart) {
        pass(a, inside.exists ? inside.from : b);
      }
      if (inside.exists && !inside.holdsStart) {
        if (hasLeft) {
          close(inside.from);
        } else {
          hasWrapped = true;
          firstEntry = inside.from;
          turnedAtFirst = turned;
        }
      }
      if (inside.exists) {
        AddChord(inside.from, inside.to);
      }
      if (inside.exists && !inside.holdsEnd) {
        hasLeft = true;
        lastExit = inside.to;
        turned = 0;
        pass(inside.to, b);
      }
    }
    turned += turnedAtFirst;
    const bool holdsWholeDisc = !isMet && turned > kPi;
    if (holdsWholeDisc) {
      const Vec3 centre = round_.centre + view_ * Dot(view_, onPlane_ - round_.centre);
      const Vec3 boundary = centre + Normalized(FromCentre(onPlane_)) * std::sqrt(squaredRadius);
      firstEntry = lastExit = boundary + Lift(boundary - onPlane_) - (boundary - onPlane_);
    }
    if (hasWrapped || holdsWholeDisc) {
      close(firstEntry);
    }
  }

  GYRE_FN Vec3 FromCentre(const Vec3& point) const {
    const Vec3 step = point - round_.centre;
    return step - view_ * Dot(view_, step);
  }

  PlanarMoments moments;
  bool isMet = false;
  /// The height of the plane above a sphere's centre.
  double height;
  /// The squared radius of the circle, seen along the normal for a sphere and along the axis for a cylinder.
  double squaredRadius;

private:
  struct Stretch {
    Vec3 from;
    Vec3 to;
    bool holdsStart;
    bool holdsEnd;
    bool exists;
  };

  GYRE_FN Stretch StretchInside(const Vec3& a, const Vec3& b) const {
    Stretch stretch{a, b, squaredRadius > 0 && round_.PowerOf(a) <= 0,
                    squaredRadius > 0 && round_.PowerOf(b) <= 0, true};
    if (stretch.holdsStart && stretch.holdsEnd) {
      return stretch;
    }
    const Vec3 step = round_.Across(b - a);
    const Vec3 start = round_.RadiusTo(a);
    const double nearest = -Dot(start, step) / SquaredNorm(step);
    const double room = round_.radius * round_.radius - SquaredNorm(start + step * nearest);
    const double half = std::sqrt(Max(0.0, room) / SquaredNorm(step));
    const auto at = [&](double t) { return a + (b - a) * Min(1.0, Max(0.0, t)); };
    stretch.from = stretch.holdsStart ? a : at(nearest - half);
    stretch.to = stretch.holdsEnd ? b : at(nearest + half);
    stretch.exists = stretch.holdsStart || stretch.holdsEnd ||
                     (squaredRadius > 0 && room > 0 && nearest > 0 && nearest < 1);
    return stretch;
  }

  GYRE_FN double AngleBetween(const Vec3& a, const Vec3& b) const {
    const Vec3 start = FromCentre(a);
    return std::atan2(Dot(view_, Cross(start, b - a)), Dot(start, FromCentre(b)));
  }

  /// Projects a step along the direction of view onto the polygon's plane.
  GYRE_FN Vec3 Lift(const Vec3& step) const {
    return step - view_ * (Dot(normal_, step) / Dot(normal_, view_));
  }

  GYRE_FN void AddChord(const Vec3& a, const Vec3& b) {
    apex_ = isMet ? apex_ : a;
    isMet = true;
    moments.AddTriangle(apex_, a, b, Dot(normal_, Cross(a - apex_, b - apex_)) / 2);
  }

  GYRE_COLD_FN void AddSegment(const Vec3& from, const Vec3& to, double halfAngle) {
    const double slant = Dot(normal_, view_);
    if (slant < 1e-13) {
      return;
    }
    const Vec3 middle = (from + to) * 0.5;
    // The outward direction comes from the chord's own if it passes near the centre, and otherwise from its
    // position.
    const double cosine = std::cos(halfAngle);
    const Vec3 out =
        Normalized(std::fabs(cosine) < 0.7 ? Cross(to - from, view_) : FromCentre(middle) * cosine);
    const double radius = std::sqrt(squaredRadius);
    const Vec3 across = Lift(out) * radius;
    const Vec3 along = Lift(Cross(view_, out)) * radius;
    const SegmentMoments unit(halfAngle);
    const double scale = squaredRadius / slant;
    moments.area += scale * unit.area;
    moments.first += (middle * unit.area + across * unit.w) * scale;
    moments.second += (Outer(middle, middle * unit.area + across * unit.w) +
                       Outer(across, middle * unit.w + across * unit.ww) + Outer(along, along * unit.tt)) *
                      scale;
  }

  SphereOrCylinder round_;
  Vec3 origin_;
  Vec3 normal_;
  Vec3 onPlane_;
  Vec3 view_;
  Vec3 apex_{};
};

} // namespace gyre::GYRE_BACKEND
