#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// The profile of the CIP method (Yabe and Aoki 1991): the Hermite cubic with these values and slopes at 0
/// and 1.
struct CipProfile {
  double value;
  double slope;
  double square;
  double cube;

  GYRE_FN CipProfile(double first, double firstSlope, double second, double secondSlope)
      : value(first), slope(firstSlope), square(3 * (second - first) - 2 * firstSlope - secondSlope),
        cube(firstSlope + secondSlope - 2 * (second - first)) {}

  GYRE_FN double ValueAt(double x) const { return value + x * (slope + x * (square + x * cube)); }
  GYRE_FN double SlopeAt(double x) const { return slope + x * (2 * square + 3 * x * cube); }
  GYRE_FN double SecondDerivativeAt(double x) const { return 2 * square + 6 * x * cube; }
};

} // namespace gyre::GYRE_BACKEND
