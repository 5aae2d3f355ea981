#pragma once

#include "Simulations/Solvers/GridFields.h"

namespace gyre::GYRE_BACKEND {

/// The sides and the body of an incompressible flow.
///
/// The cavity has four walls, of which the top one slides. The stream enters from the left, and its other
/// sides are open, at zero pressure: walls there would block it, and raise the shedding frequency.
struct IncompressibleDomain {
  using Scene = IncompressibleProblem::Scene;

  /// Of the cells. The faces on the far sides lie in the first layer of ghosts.
  UniformGrid grid;
  Scene scene;

  GYRE_HOST_FN bool IsCavity() const { return scene == Scene::Cavity; }
  GYRE_FN bool IsOpen(int axis, bool isFar) const { return !IsCavity() && (axis == 1 || isFar); }

  GYRE_FN bool IsSolid(const Index3& cell) const {
    // Off centre by a hair, so that rounding decides no cell's fate.
    constexpr double kRadius = 0.5 + 1e-9;
    const Vec3 x = grid.Position(cell, {0.5, 0.5, 0});
    return !IsCavity() && (scene == Scene::Cylinder ? Norm(x) : MaxAbs(x)) < kRadius;
  }

  /// Of the two cells at the face that is a cell's first along an axis.
  GYRE_FN int SolidsAt(Index3 cell, int axis) const {
    const int own = IsSolid(cell) ? 1 : 0;
    cell[axis] -= 1;
    return own + (IsSolid(cell) ? 1 : 0);
  }

  /// Negative where that face keeps its velocity. Otherwise the number of its neighbours that lie within the
  /// body, where they stand for the mirror image of its own velocity.
  GYRE_FN int NoSlipWeightAt(const Index3& cell, int axis) const {
    const bool isFar = cell[axis] == grid.size[axis];
    if (SolidsAt(cell, axis) > 0 || ((cell[axis] == 0 || isFar) && !IsOpen(axis, isFar))) {
      return -1;
    }
    const Index3 aside{axis, 1 - axis, 0};
    return SolidsAt(cell + aside, axis) / 2 + SolidsAt(cell - aside, axis) / 2;
  }

  /// For any place but a face of the grid, whose value stays.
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

  /// That of a cell, or of a ghost next to the sides, from values in the cells' own order.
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
