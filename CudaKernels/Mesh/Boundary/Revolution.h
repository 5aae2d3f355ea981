#pragma once

#include "Core/Math/Rigid.h"

namespace gyre::GYRE_BACKEND {

/// A mesh that stands for a body of revolution: a wedge, or a 2D mesh in a meridional plane.
struct Revolution {
  enum class Form : std::uint8_t { None, Wedge, Meridional };

  Axis axis{};
  /// The unit vector from the axis into the mesh's middle plane.
  Vec3 radial{};
  /// The opening angle of a wedge.
  double angle = 0;
  Form form = Form::None;
  /// A meridional mesh may lie on both sides of the axis.
  bool isTwoSided = false;
  /// The derivative round the axis is left to a formula, since no coupling gives it.
  bool needsHoopTerms = false;

  GYRE_HOST_FN bool Exists() const { return form != Form::None; }
  GYRE_HOST_FN Vec3 Azimuthal() const { return Cross(axis.direction, radial); }

  /// The distance from the axis, which is negative on its far side.
  GYRE_HOST_FN double RadiusOf(const Vec3& point) const { return Dot(point - axis.origin, radial); }

  /// What turns a size in the mesh into one in the body, up to a constant.
  GYRE_HOST_FN double WeightAt(const Vec3& point) const {
    return form == Form::Meridional ? std::fabs(RadiusOf(point)) : 1;
  }

  /// The rotation that takes a point of the body into the mesh; of a two-sided mesh, to the side of `nearby`.
  GYRE_HOST_FN Rigid Fold(const Vec3& point, const Vec3& nearby) const {
    const double side = isTwoSided && RadiusOf(nearby) < 0 ? -1 : 1;
    const double azimuth = std::atan2(side * Dot(point - axis.origin, Azimuthal()), side * RadiusOf(point));
    const double turn = form == Form::Wedge ? angle * std::rint(azimuth / angle) : azimuth;
    return turn == 0 || !std::isfinite(turn) ? Rigid() : Rigid::Rotation(axis, -turn);
  }

  /// Puts in a vector's derivative round the axis: (axis x u) / r, or on the axis its limit.
  GYRE_HOST_FN Mat3 WithHoopTerms(const Mat3& gradient, const Vec3& value, const Vec3& point,
                                  bool isOnAxis) const {
    const Vec3 hoop = Cross(axis.direction, isOnAxis ? gradient * radial : value / RadiusOf(point));
    return gradient + Outer(hoop - gradient * Azimuthal(), Azimuthal());
  }
};

} // namespace gyre::GYRE_BACKEND
