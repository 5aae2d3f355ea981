#pragma once

namespace gyre {

/// How the velocity is differentiated at a wall. docs/loads.md has the formulas.
struct WallScheme {
  /// Cell data takes OpenFOAM's formula, and otherwise one that is exact for a linear field.
  bool isFiniteVolume = false;
  /// The coefficient of that solver's `cellLimited` gradient, from 0 for no limiter to 1.
  double limiter = 0;
  /// Point data takes the slope to the first points off the wall, without its correction for curvature.
  bool isFirstOrder = false;
};

} // namespace gyre
