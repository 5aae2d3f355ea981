#pragma once

#include "Toolkit/Walls/WallGradient.h"

namespace gyre::GYRE_BACKEND {

/// Solves Spalding's (1961) law of the wall for u+, given the Reynolds number u+ y+ of the first cell.
GYRE_FN double SolveSpalding(double reynolds) {
  constexpr double kKarman = 0.41;
  constexpr double kRoughness = 9.8;
  // u+ y+ is convex in u+, and Newton's method starts above the root.
  double u = Min(std::sqrt(reynolds), 12 + std::log(1 + reynolds) / kKarman);
  for (int iteration = 0; iteration < 60; ++iteration) {
    const double k = kKarman * u;
    const double tail = std::expm1(k) - k - k * k / 2;
    const double y = u + (tail - k * k * k / 6) / kRoughness;
    const double step = (u * y - reynolds) / (y + u * (1 + kKarman * tail / kRoughness));
    if (!(step > 1e-14 * u)) {
      break;
    }
    u -= step;
  }
  return u;
}

/// The viscous pull on a wall at unit viscosity, by Stokes's hypothesis. The normal points out of the fluid.
GYRE_FN Vec3 PullOnWall(const Mat3& gradient, const Vec3& normal) {
  return normal * (2 * Trace(gradient) / 3) - (gradient + Transposed(gradient)) * normal;
}

GYRE_FN double TangentialNorm(const Vec3& vector, const Vec3& normal) {
  return Norm(vector - normal * Dot(vector, normal));
}

/// The viscosity with which the slope to the first values gives the shear of the law of the wall.
GYRE_FN double WallFunctionViscosity(double slope, double distance, double density, double viscosity) {
  const double reynolds = density * slope * distance * distance / viscosity;
  if (!(reynolds > 0)) {
    return viscosity;
  }
  const double u = SolveSpalding(reynolds);
  return viscosity * reynolds / (u * u);
}

} // namespace gyre::GYRE_BACKEND
