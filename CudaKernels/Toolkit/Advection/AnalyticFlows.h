#pragma once

#include "Core/Math/Vec.h"

/// The analytic flows, at time zero.
namespace gyre::GYRE_BACKEND {

GYRE_FN double Square(double x) {
  return x * x;
}

/// The Arnold-Beltrami-Childress flow.
GYRE_FN Vec3 AbcVelocity(double x, double y, double z) {
  const double a = std::sqrt(3.0);
  const double b = std::sqrt(2.0);
  return {a * std::sin(z) + std::cos(y), b * std::sin(x) + a * std::cos(z), std::sin(y) + b * std::cos(x)};
}

/// Crawfis's tornado.
GYRE_FN Vec3 TornadoVelocity(double x, double y, double z) {
  const double dx = x - (0.5 + 0.1 * std::sin(10 * z));
  const double dy = y - (0.5 + 0.1 * std::cos(3 * z));
  const double distance = std::hypot(dx, dy);
  const double funnel = 0.1 + 0.4 * z * z + 0.1 * z * std::sin(8 * z);
  const double wall = 0.2 + 0.1 * z;
  const double offWall = std::fabs(funnel - distance);
  const double lift = Max(0.0, 0.1 * (0.1 - distance * z));
  const double radius = std::hypot(distance, lift);
  const double speed =
      (funnel + wall - radius) * (offWall > wall ? 0.8 - offWall : 1) / ((radius + 1e-11) * (1 + z));
  return {speed * dy + 0.1 * dx, -speed * dx + 0.1 * dy, speed * lift};
}

/// Potential flow past a sphere.
GYRE_FN Vec3 DipoleVelocity(const Vec3& position) {
  constexpr double kRadius = 0.25;
  const double squared = SquaredNorm(position);
  if (squared < kRadius * kRadius) {
    return {};
  }
  const double strength = kRadius * kRadius * kRadius / (2 * squared * std::sqrt(squared));
  return Vec3{1 + strength, 0, 0} - position * (3 * strength * position[0] / squared);
}

/// A Lamb-Oseen vortex with a uniform axial flow.
GYRE_FN Vec3 LambOseenVelocity(double x, double y) {
  constexpr double kCoreSquared = 0.04;
  const double squared = x * x + y * y;
  const double rate = squared == 0 ? 1 / kCoreSquared : -std::expm1(-squared / kCoreSquared) / squared;
  return {-rate * y, rate * x, 1};
}

/// The three-dimensional deformation test of LeVeque (1996).
GYRE_FN Vec3 DeformationVelocity(double x, double y, double z) {
  const Vec3 sines{std::sin(kPi * x), std::sin(kPi * y), std::sin(kPi * z)};
  const Vec3 wave{2 * sines[0] * std::cos(kPi * x), 2 * sines[1] * std::cos(kPi * y),
                  2 * sines[2] * std::cos(kPi * z)};
  return {2 * Square(sines[0]) * wave[1] * wave[2], -wave[0] * Square(sines[1]) * wave[2],
          -wave[0] * wave[1] * Square(sines[2])};
}

/// The shear test of interface tracking: a single vortex with an axial flow.
GYRE_FN Vec3 ShearVelocity(double x, double y) {
  return {Square(std::sin(kPi * x)) * std::sin(2 * kPi * y),
          -std::sin(2 * kPi * x) * Square(std::sin(kPi * y)), Square(1 - 2 * std::hypot(x - 0.5, y - 0.5))};
}

} // namespace gyre::GYRE_BACKEND
