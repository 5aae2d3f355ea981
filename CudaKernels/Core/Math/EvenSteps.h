#pragma once

#include <cmath>

namespace gyre {

/// Where the next step ends, when the time left until `stop` is divided into equal steps of at most
/// `longest`.
inline double EndOfEvenStep(double now, double stop, double longest) {
  // Rounding must not leave a sliver for one more step.
  const double count = std::ceil((stop - now) / longest * (1 - 1e-9));
  return count > 1 ? now + (stop - now) / count : stop;
}

} // namespace gyre
