#include "Simulations/Himeno/Himeno.h"
#include "DeviceTest.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kShortSide = 32;
constexpr double kInnerPoints = (kShortSide - 2.0) * (kShortSide - 2) * (2 * kShortSide - 2);
/// The second difference of the first pressure along i.
constexpr double kCurvature = 2.0 / ((kShortSide - 1) * (kShortSide - 1));

HimenoResult IterateOnceWith(const HimenoCoefficients& coefficients) {
  return RunHimeno({kShortSide, 1, ScalarType::Float64, coefficients});
}

// The mixed difference of i j is 4 in that plane, and 0 in the other two.
GYRE_DEVICE_TEST(Himeno, EachMixedTermSeesItsOwnPlane) {
  for (int term = 0; term < 3; ++term) {
    for (int product = 0; product < 3; ++product) {
      HimenoCoefficients coefficients;
      coefficients.b[term] = 0.3;
      coefficients.startProducts[product] = 0.01;
      const double residual = (kCurvature + (term == product ? 4 * 0.3 * 0.01 : 0)) / 6;
      EXPECT_NEAR(IterateOnceWith(coefficients).gosa / (kInnerPoints * residual * residual), 1, 1e-9)
          << term << product;
    }
  }
}

GYRE_DEVICE_TEST(Himeno, EveryArrayHasItsPlace) {
  const HimenoCoefficients given{{1.1, 1.2, 1.3, 0.15}, {0.4, -0.5, 0.6}, {0.7, 0.8, 0.9}, 0.25, 0.5,
                                 {0.02, 0.03, -0.05}};
  const auto p = [](double i, double j, double k) {
    return i * i * kCurvature / 2 + 0.02 * i * j + 0.03 * j * k - 0.05 * i * k;
  };
  const double sum = 1.1 * p(6, 9, 40) + 1.2 * p(5, 10, 40) + 1.3 * p(5, 9, 41) + 0.7 * p(4, 9, 40) +
                     0.8 * p(5, 8, 40) + 0.9 * p(5, 9, 39) + 4 * (0.4 * 0.02 - 0.5 * 0.03 - 0.6 * 0.05) +
                     0.25;
  const HimenoResult result = IterateOnceWith(given);
  EXPECT_NEAR(
      static_cast<const double*>(result.pressure.memory.get())[5 + kShortSide * (9 + kShortSide * 40)],
      p(5, 9, 40) + 0.8 * 0.5 * (0.15 * sum - p(5, 9, 40)), 1e-13);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
