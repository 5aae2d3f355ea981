#pragma once

#include "Core/Exec/Dispatch.h"

#include <array>

/// The Himeno benchmark: Jacobi iterations for a Poisson equation in curvilinear coordinates, with a 19-point
/// stencil whose coefficients are all in arrays. The original's i, j and k are x, y and z here, so i runs
/// fastest and ranks take slabs in k.
namespace gyre {

/// What the arrays are filled with. The defaults are the benchmark's.
struct HimenoCoefficients {
  /// The coefficients of the next points along i, j and k, and then one over the diagonal.
  std::array<double, 4> a{1, 1, 1, 1.0 / 6};
  /// The coefficients of the mixed differences in ij, jk and ik.
  std::array<double, 3> b{};
  /// The coefficients of the previous points along i, j and k.
  std::array<double, 3> c{1, 1, 1};
  double source = 0;
  double boundary = 1;
  /// The initial pressure is (i / last i) squared, plus these times i j, j k and i k.
  std::array<double, 3> startProducts{};
};

struct HimenoOptions {
  /// The grid has this many points along i and j, and twice as many along k.
  Index side = 64;
  int iterations = 3;
  ScalarType type = ScalarType::Float32;
  HimenoCoefficients coefficients;
};

struct HimenoResult {
  /// This rank's layers of points, the last of which the next rank has too. Empty where it has none.
  HostArray pressure;
  Index firstLayer = 0;
  /// The last iteration's sum of squared residuals, summed in double over all ranks.
  double gosa = 0;
};

template <Device>
HimenoResult RunHimenoOn(const HimenoOptions& options);
template <>
HimenoResult RunHimenoOn<Device::Cpu>(const HimenoOptions& options);
template <>
HimenoResult RunHimenoOn<Device::Cuda>(const HimenoOptions& options);

/// Collective.
inline HimenoResult RunHimeno(const HimenoOptions& options) {
  return Dispatch([&](auto device) { return RunHimenoOn<device>(options); });
}

} // namespace gyre
