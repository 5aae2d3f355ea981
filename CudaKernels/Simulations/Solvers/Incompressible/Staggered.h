#pragma once

#include "Simulations/Solvers/GridFields.h"

/// A plane velocity on a staggered (MAC) grid of square cells (Harlow and Welch 1965). Each cell has u on its
/// left face and v on its lower one.
namespace gyre::GYRE_BACKEND {

/// The rate at which the velocity changes by advection and diffusion alone.
class MomentumRate {
public:
  MomentumRate(const UniformGrid& grid, double viscosity)
      : row_(grid.row), advection_(1 / (12 * grid.spacing[0])),
        diffusion_(viscosity / (grid.spacing[0] * grid.spacing[0])) {}

  GYRE_FN Vec<2> At(FieldsView velocity, Index cell) const {
    const double* u = velocity[0] + cell;
    const double* v = velocity[1] + cell;
    const double vAtU = (v[-1] + v[0] + v[row_ - 1] + v[row_]) / 4;
    const double uAtV = (u[0] + u[1] + u[-row_] + u[1 - row_]) / 4;
    return {Along(u, 1, u[0]) + Along(u, row_, vAtU), Along(v, 1, uAtV) + Along(v, row_, v[0])};
  }

  /// The viscosity over the squared spacing.
  GYRE_FN double Diffusion() const { return diffusion_; }

  /// The longest stable step of TakeRungeKuttaStep(), where |u| + |v| is at most `speed`.
  double StableStep(double speed) const {
    constexpr double kMaxCourant = 1.6;
    constexpr double kMaxRealEigenvalue = 2.5;
    return 0.9 / (12 * advection_ * speed / kMaxCourant + 8 * diffusion_ / kMaxRealEigenvalue);
  }

private:
  /// Third-order upwind advection, written as a fourth-order central difference plus dissipation, and central
  /// diffusion.
  GYRE_FN double Along(const double* q, std::ptrdiff_t stride, double speed) const {
    const double narrow = q[stride] + q[-stride] - 2 * q[0];
    const double wide = q[2 * stride] + q[-2 * stride] - 2 * q[0];
    const double slope = 8 * (q[stride] - q[-stride]) - (q[2 * stride] - q[-2 * stride]);
    return diffusion_ * narrow - advection_ * (speed * slope + std::fabs(speed) * (wide - 4 * narrow));
  }

  Index row_;
  double advection_;
  double diffusion_;
};

/// to = kept start + (1 - kept) (from + duration rate(from)). `to` may be `start`.
struct RungeKuttaStage {
  FieldsView start;
  FieldsView from;
  FieldsView to;
  double kept;
  double duration;

  GYRE_FN void Apply(Index cell, const Vec<2>& rate) const {
    const Vec<2> stepped = from.Get<2>(cell) + rate * duration;
    to.Set(cell, stepped + (start.Get<2>(cell) - stepped) * kept);
  }
};

struct StaggeredVelocity {
  GridFields now;
  GridFields first;
  GridFields second;

  explicit StaggeredVelocity(const UniformGrid& grid) : now(grid, 2), first(now), second(now) {}

  /// The third-order SSP Runge-Kutta method (Shu and Osher 1988). run(stage) must also fill the ghosts of
  /// what it writes.
  template <class RunStage>
  void TakeRungeKuttaStep(double duration, const RunStage& run) {
    run(RungeKuttaStage{now.View(), now.View(), first.View(), 0, duration});
    run(RungeKuttaStage{now.View(), first.View(), second.View(), 3.0 / 4, duration});
    run(RungeKuttaStage{now.View(), second.View(), now.View(), 1.0 / 3, duration});
  }
};

/// The velocity at a cell's first corner, by cubic interpolation. The ghosts must be filled.
GYRE_FN Vec3 VelocityAtCorner(FieldsView velocity, Index cell, std::ptrdiff_t row) {
  const auto between = [](const double* q, std::ptrdiff_t stride) {
    return (9 * (q[0] + q[-stride]) - (q[stride] + q[-2 * stride])) / 16;
  };
  return {between(velocity[0] + cell, row), between(velocity[1] + cell, 1), 0};
}

/// A cell's divergence times the spacing.
GYRE_FN double DivergenceIn(FieldsView velocity, Index cell, Index row) {
  return (velocity[0][cell + 1] - velocity[0][cell]) + (velocity[1][cell + row] - velocity[1][cell]);
}

/// The arrays Speed and Velocity, from velocityAt(corner), and the cell array Divergence.
template <class VelocityAt>
ImageContents DeliverVelocity(const UniformGrid& grid, FieldsView velocity, ScalarType type,
                              const VelocityAt& velocityAt) {
  const auto speedAt = GYRE_LAMBDA(const Index3& at) {
    return Norm(velocityAt(at));
  };
  const auto divergenceAt = GYRE_LAMBDA(const Index3& at) {
    return Vec<1>{DivergenceIn(velocity, grid.At(at), grid.row) / grid.spacing[0]};
  };
  return {{DeliverScalars("Speed", grid.Corners(), type, speedAt),
           DeliverArray<3>("Velocity", Location::Points, grid.Corners(), type, velocityAt),
           DeliverArray<1>("Divergence", Location::Cells, grid.size, type, divergenceAt)}};
}

inline double KineticEnergyOf(const UniformGrid& grid, FieldsView velocity) {
  const auto energy = GYRE_LAMBDA(const Index3& at) {
    const Index cell = grid.At(at);
    return SquaredNorm<double>({velocity[0][cell], velocity[1][cell], 0}) +
           SquaredNorm<double>({velocity[0][cell + 1], velocity[1][cell + grid.row], 0});
  };
  return ReduceGridNodes<double>("measure the energy", grid.size, energy) * grid.CellVolume() / 4;
}

} // namespace gyre::GYRE_BACKEND
