#pragma once

#include <string>

/// The one rule by which the menu, the filters and the `gyre` command recognise a velocity by its name.
namespace gyre {

/// How likely a vector is to be the flow's velocity. Later values are likelier.
/// Python/gyre/command/velocity.py has the same numbers.
enum class VelocityOdds : char {
  /// Normals, coordinates, vorticity, forces and the like.
  Excluded,
  Unknown,
  Momentum,
  /// A longer name that contains "velocity".
  Related,
  /// OpenFOAM's mean and relative velocities, UMean and Urel.
  Derived,
  /// V, vel, velocities and UVW.
  Alias,
  /// U and velocity.
  Named,
};

/// The letters and digits of a name in lower case, less any units in brackets.
std::string KeyOfName(const std::string& name);

/// Names are compared without case, punctuation and units.
VelocityOdds OddsOfVelocity(const std::string& name);

} // namespace gyre
