#pragma once

#include "Toolkit/Laplacian/Conditions.h"
#include "Toolkit/Laplacian/Grid/GridAxis.h"
#include "Toolkit/Laplacian/Grid/GridStencils.h"

namespace gyre::GYRE_BACKEND {

/// Linear interpolation from the next coarser level, and its transpose.
struct GridTransferView {
  Span<const Parents> parents[3];
  Span<const Children> children[3];

  /// Calls visit(fine index, weight) along one axis.
  template <class Visit>
  GYRE_FN void ForEachChild(int axis, Index coarse, const Visit& visit) const {
    const Children family = children[axis][coarse];
    const auto centre = static_cast<Index>(family.centre);
    if (family.before != 0) {
      visit(centre - 1, family.before);
    }
    visit(centre, 1.0);
    if (family.after != 0) {
      visit(centre + 1, family.after);
    }
  }

  /// The weighted sum of valueAt(fine node) over a coarse node's children.
  template <class ValueAt>
  GYRE_FN double Restrict(const Index3& at, const ValueAt& valueAt) const {
    double sum = 0;
    ForEachChild(2, at[2], [&](Index k, double layerWeight) {
      ForEachChild(1, at[1], [&](Index j, double rowWeight) {
        double row = 0;
        ForEachChild(0, at[0], [&](Index i, double weight) { row += weight * valueAt(Index3{i, j, k}); });
        sum += layerWeight * rowWeight * row;
      });
    });
    return sum;
  }

  /// The trilinear interpolant of the coarse values at a fine node.
  GYRE_FN double Interpolate(Span<const double> coarse, const Index3& coarseSize, const Index3& at) const {
    const Parents inRow = parents[0][at[0]];
    const Parents rows = parents[1][at[1]];
    const Parents layers = parents[2][at[2]];
    const auto alongRow = [&](Index j, Index k) {
      const Index start = Flatten({0, j, k}, coarseSize);
      return inRow.lowWeight * coarse[start + inRow.low] + inRow.highWeight * coarse[start + inRow.high];
    };
    const auto inLayer = [&](Index k) {
      return rows.lowWeight * alongRow(rows.low, k) +
             (rows.highWeight != 0 ? rows.highWeight * alongRow(rows.high, k) : 0);
    };
    return layers.lowWeight * inLayer(layers.low) +
           (layers.highWeight != 0 ? layers.highWeight * inLayer(layers.high) : 0);
  }
};

struct GridLevel {
  GridRange range{};
  std::array<Buffer<double>, 3> widths;
  std::array<Buffer<double>, 3> conductances;
  /// Empty where the stencil is separable.
  Buffer<Vec<4>> entries;
  Index3 paddedSize{};
  /// Empty on the last level.
  std::array<Buffer<Parents>, 3> parents;
  std::array<Buffer<Children>, 3> children;

  SeparableStencil Separable() const {
    return {{widths[0].Read(), widths[1].Read(), widths[2].Read()},
            {conductances[0].Read(), conductances[1].Read(), conductances[2].Read()}};
  }
  MaskedStencil Masked() const { return {entries.Read(), paddedSize}; }
  GridTransferView Transfer() const {
    return {{parents[0].Read(), parents[1].Read(), parents[2].Read()},
            {children[0].Read(), children[1].Read(), children[2].Read()}};
  }
};

/// The levels from the Laplacian's own grid down to one unknown.
std::vector<GridLevel> BuildGridLevels(const DiscreteLaplacian& laplacian, const ConditionsView& conditions);

} // namespace gyre::GYRE_BACKEND
