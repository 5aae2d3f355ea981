#pragma once

#include "Simulations/Solvers/Compressible/Riemann.h"
#include "Simulations/Solvers/GridFields.h"

namespace gyre::GYRE_BACKEND {

/// A node has the state of one gas, and in this field that gas's number: 1 inside the front, and 0 outside.
constexpr int kGasNumber = 5;
constexpr int kTwoGasFields = 6;

/// Weighted sums over the 27 nodes around a point.
struct GasAverages {
  /// For each gas, the sum of its states, and last the sum of its weights.
  Vec<6> outer;
  Vec<6> inner;
  /// The sum of the offsets to the inner gas's nodes.
  Vec3 towardsInner;

  GYRE_FN double WeightOf(bool isInner) const { return (isInner ? inner : outer)[kGasNumber]; }
  GYRE_FN GasState MeanOf(bool isInner) const {
    const Vec<6> sum = isInner ? inner : outer;
    return GasState{sum[0], sum[1], sum[2], sum[3], sum[4]} / sum[kGasNumber];
  }
  GYRE_FN Vec3 MeanVelocity() const {
    return {outer[0] + inner[0], outer[1] + inner[1], outer[2] + inner[2]};
  }
};

/// Two gases on a grid. Its sides are transmissive: the last nodes repeat beyond them.
struct GasPair {
  UniformGrid grid;
  IdealGas outer;
  IdealGas inner;
  GasState outerStart;
  GasState innerStart;

  GYRE_FN IdealGas Gas(bool isInner) const { return isInner ? inner : outer; }

  /// The weights are a quadratic B-spline's, and so vary smoothly as the point moves.
  GYRE_FN GasAverages Around(FieldsView fields, const Vec3& point) const {
    Index3 nearest;
    Vec3 offset;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double x =
          Max(0.0, Min(grid.size[axis] - 1.0, (point[axis] - grid.origin[axis]) / grid.spacing[axis]));
      nearest[axis] = static_cast<Index>(std::rint(x));
      offset[axis] = x - nearest[axis];
    }
    const auto spline = [](double x, Index side) {
      return side == 0 ? 0.75 - x * x : (0.5 + side * x) * (0.5 + side * x) / 2;
    };
    GasAverages sums{};
    for (Index k = 0; k < 27; ++k) {
      const Index3 step = Unflatten(k, {3, 3, 3}) - Index3{1, 1, 1};
      Vec<6> values = fields.Get<6>(grid.At(grid.Clamped(nearest + step)));
      const double isInner = values[kGasNumber];
      const double weight =
          spline(offset[0], step[0]) * spline(offset[1], step[1]) * spline(offset[2], step[2]);
      values[kGasNumber] = 1;
      sums.outer += values * (weight * (1 - isInner));
      sums.inner += values * (weight * isInner);
      sums.towardsInner += Vec3{1.0 * step[0], 1.0 * step[1], 1.0 * step[2]} * (weight * isInner);
    }
    return sums;
  }
};

} // namespace gyre::GYRE_BACKEND
