#pragma once

#include "Simulations/Solvers/GridFields.h"

namespace gyre::GYRE_BACKEND {

/// The boundary conditions and the body of an incompressible flow.
///
/// The cavity has four no-slip walls, of which the top one slides. The stream enters from the left, and its
/// other sides are open, at zero pressure: walls there would block it, and raise the shedding frequency.
struct IncompressibleDomain {
  using Scene = IncompressibleProblem::Scene;

  /// The grid of cells. The faces on the far sides lie in the first layer of ghosts.
  UniformGrid grid;
  Scene scene;

  GYRE_HOST_FN bool IsCavity() const { return scene == Scene::Cavity; }
  GYRE_FN bool IsOpen(int axis, bool isFar) const { return !IsCavity() && (axis == 1 || isFar); }

  GYRE_FN bool IsSolid(const Index3& cell) const {
    // The radius is slightly enlarged, so that rounding does not decide whether a cell is solid.
    constexpr double kRadius = 0.5 + 1e-9;
    const Vec3 x = grid.Position(cell, {0.5, 0.5, 0});
    return !IsCavity() && (scene == Scene::Cylinder ? Norm(x) : MaxAbs(x)) < kRadius;
  }

  /// The number of solid cells, from 0 to 2, beside a cell's first face along an axis.
  GYRE_FN int SolidsAt(Index3 cell, int axis) const {
    const int own = IsSolid(cell) ? 1 : 0;
    cell[axis] -= 1;
    return own + (IsSolid(cell) ? 1 : 0);
  }

  /// The no-slip weight of a cell's first face along an axis: the number of neighbouring faces inside the
  /// body. No slip gives each of them minus this face's velocity, and the weight adds that to the viscous
  /// term. It is negative where the face's velocity is prescribed.
  GYRE_FN int NoSlipWeightAt(const Index3& cell, int axis) const {
    const bool isFar = cell[axis] == grid.size[axis];
    if (SolidsAt(cell, axis) > 0 || ((cell[axis] == 0 || isFar) && !IsOpen(axis, isFar))) {
      return -1;
    }
    const Index3 aside{axis, 1 - axis, 0};
    return SolidsAt(cell + aside, axis) / 2 + SolidsAt(cell - aside, axis) / 2;
  }

  /// Sets one ghost velocity from the boundary conditions. A face of the grid itself keeps its value.
  GYRE_FN void FillVelocity(FieldsView velocity, const Index3& at, int component) const {
    Index3 source = at;
    double sign = 1;
    double shift = 0;
    GYRE_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      const bool isNormal = axis == component;
      const Index last = grid.size[axis] - (isNormal ? 0 : 1);
      const bool isFar = at[axis] > last;
      const Index side = isFar ? last : 0;
      if (at[axis] >= 0 && !isFar) {
        continue;
      }
      if (IsOpen(axis, isFar)) {
        source[axis] = side;
      } else if (isNormal) {
        source[axis] = 2 * side - at[axis];
      } else {
        source[axis] = 2 * side - at[axis] + (isFar ? 1 : -1);
        sign = -1;
        shift = axis == 1 && isFar ? 2 : 0;
      }
    }
    if (grid.At(source) != grid.At(at)) {
      velocity[component][grid.At(at)] = shift + sign * velocity[component][grid.At(source)];
    }
  }

  /// The pressure in a cell or in a first ghost, from values in the cells' own order. It is odd across an
  /// open side, and even across any other.
  GYRE_FN double PressureAt(Span<const double> pressures, const Index3& at) const {
    const Index3 cell = grid.Clamped(at);
    const bool crossesOpenSide =
        (at[0] != cell[0] && IsOpen(0, at[0] > 0)) != (at[1] != cell[1] && IsOpen(1, at[1] > 0));
    return (crossesOpenSide ? -1 : 1) * pressures[Flatten(cell, grid.size)];
  }
};

inline void FillVelocityGhosts(const IncompressibleDomain& domain, FieldsView velocity) {
  ForEachGhost(
      "fill velocity ghosts", domain.grid, GYRE_LAMBDA(const Index3& at) {
        domain.FillVelocity(velocity, at, 0);
        domain.FillVelocity(velocity, at, 1);
      });
}

} // namespace gyre::GYRE_BACKEND
