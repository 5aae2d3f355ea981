#pragma once

#include "Core/Math/Vec.h"

/// Riemann solvers for ideal gases, after Toro (2009): the exact one of chapter 4, here between two different
/// gases, and HLLC of chapter 10.
namespace gyre::GYRE_BACKEND {

/// Primitive variables: the velocity, the density and the pressure. Conserved variables take the same places:
/// momentum, density and total energy.
using GasState = Vec<5>;
constexpr int kGasDensity = 3;
constexpr int kGasPressure = 4;

GYRE_FN Vec3 VelocityOf(const GasState& gas) {
  return {gas[0], gas[1], gas[2]};
}

GYRE_HOST_FN GasState MakeGasState(const Vec3& velocity, double density, double pressure) {
  return {velocity[0], velocity[1], velocity[2], density, pressure};
}

struct IdealGas {
  double gamma;

  GYRE_FN double SoundSpeed(const GasState& gas) const {
    return std::sqrt(gamma * gas[kGasPressure] / gas[kGasDensity]);
  }

  GYRE_FN GasState ToConserved(const GasState& gas) const {
    const double density = gas[kGasDensity];
    return MakeGasState(VelocityOf(gas) * density, density,
                        gas[kGasPressure] / (gamma - 1) + density * SquaredNorm(VelocityOf(gas)) / 2);
  }

  GYRE_FN GasState ToPrimitive(const GasState& conserved) const {
    const Vec3 velocity = VelocityOf(conserved) / conserved[kGasDensity];
    return MakeGasState(velocity, conserved[kGasDensity],
                        (gamma - 1) * (conserved[kGasPressure] - Dot(velocity, VelocityOf(conserved)) / 2));
  }

  /// The HLLC flux (Toro, Spruce and Speares 1994) between two states of this gas.
  template <int Axis>
  GYRE_FN GasState HllcFlux(const GasState& left, const GasState& right) const {
    const double sound = Max(SoundSpeed(left), SoundSpeed(right));
    const double slowest = Min(left[Axis], right[Axis]) - sound;
    const double fastest = Max(left[Axis], right[Axis]) + sound;
    const double intoLeft = left[kGasDensity] * (slowest - left[Axis]);
    const double intoRight = right[kGasDensity] * (fastest - right[Axis]);
    const double star =
        (right[kGasPressure] - left[kGasPressure] + intoLeft * left[Axis] - intoRight * right[Axis]) /
        (intoLeft - intoRight);
    const GasState gas = star >= 0 ? left : right;
    const double wave = star >= 0 ? slowest : fastest;
    const bool isSubsonic = slowest < 0 && fastest > 0;
    // The star state on the face's side of the contact, by the Rankine-Hugoniot conditions across that wave.
    const double speed = isSubsonic ? star : gas[Axis];
    const double pressure = gas[kGasPressure] + gas[kGasDensity] * (wave - gas[Axis]) * (speed - gas[Axis]);
    GasState conserved = ToConserved(gas) * (wave - gas[Axis]);
    conserved[Axis] += pressure - gas[kGasPressure];
    conserved[kGasPressure] += pressure * speed - gas[kGasPressure] * gas[Axis];
    GasState flux = conserved * (speed / (wave - speed));
    flux[Axis] += pressure;
    flux[kGasPressure] += pressure * speed;
    return flux;
  }

  /// Toro's f_K(p) and its derivative: the change of velocity across the shock or rarefaction that takes the
  /// gas to a pressure.
  GYRE_FN Vec<2> PressureFunction(const GasState& gas, double pressure) const {
    const double own = gas[kGasPressure];
    if (pressure > own) {
      const double shifted = pressure + own * (gamma - 1) / (gamma + 1);
      const double root = std::sqrt(2 / ((gamma + 1) * gas[kGasDensity] * shifted));
      return {(pressure - own) * root, root * (1 - (pressure - own) / (2 * shifted))};
    }
    const double sound = SoundSpeed(gas);
    const double ratio = std::pow(pressure / own, (gamma - 1) / (2 * gamma));
    return {2 * sound / (gamma - 1) * (ratio - 1), sound * ratio / (gamma * pressure)};
  }

  /// The density behind the shock or rarefaction that takes the gas to a pressure.
  GYRE_FN double StarDensity(const GasState& gas, double pressure) const {
    const double ratio = pressure / gas[kGasPressure];
    const double limit = (gamma - 1) / (gamma + 1);
    return gas[kGasDensity] *
           (ratio > 1 ? (ratio + limit) / (limit * ratio + 1) : std::pow(ratio, 1 / gamma));
  }
};

struct StarState {
  double pressure;
  /// The contact's speed along the normal.
  double speed;
};

/// The exact star state between two gases, by Newton's method. The unit normal points from the first to the
/// second.
GYRE_COLD_FN StarState SolveStarState(IdealGas firstGas, GasState first, IdealGas secondGas, GasState second,
                                      Vec3 normal) {
  constexpr int kMaxIterations = 30;
  const double firstSpeed = Dot(VelocityOf(first), normal);
  const double secondSpeed = Dot(VelocityOf(second), normal);
  double pressure = Min(first[kGasPressure], second[kGasPressure]);
  for (int iteration = 1;; ++iteration) {
    const Vec<2> ofFirst = firstGas.PressureFunction(first, pressure);
    const Vec<2> ofSecond = secondGas.PressureFunction(second, pressure);
    const double change = (firstSpeed - ofFirst[0] - secondSpeed - ofSecond[0]) / (ofFirst[1] + ofSecond[1]);
    // Convergence is quadratic, so the error after this last correction is of its square's size.
    if (!(std::fabs(change) > 1e-6 * pressure) || iteration == kMaxIterations) {
      return {Max(pressure + change, pressure / 10), firstSpeed - ofFirst[0] - ofFirst[1] * change};
    }
    pressure = Max(pressure + change, pressure / 10);
  }
}

/// The first gas's state beside the contact. It keeps its own tangential velocity.
GYRE_FN GasState GasInStarRegion(IdealGas firstGas, const GasState& first, IdealGas secondGas,
                                 const GasState& second, const Vec3& normal) {
  const StarState star = SolveStarState(firstGas, first, secondGas, second, normal);
  return MakeGasState(VelocityOf(first) + normal * (star.speed - Dot(VelocityOf(first), normal)),
                      firstGas.StarDensity(first, star.pressure), star.pressure);
}

} // namespace gyre::GYRE_BACKEND
