#pragma once

#include "Core/Exec/Types.h"

#include <array>
#include <optional>
#include <vector>

/// Semi-coarsening, one axis at a time. Only intervals below a common length merge, so stretched cells grow
/// towards cubes, on which a point smoother works. The coarse nodes are a subset of the fine ones.
namespace gyre {

struct GridAxis {
  std::vector<double> positions;
  std::vector<double> widths;
  /// The range of the unknowns. A node outside it lies on a Dirichlet side.
  Index first = 0;
  Index end = 0;
  /// The positions of the Dirichlet sides, if any, before the first unknown and after the last.
  std::array<std::optional<double>, 2> dirichletEnds;

  Index Size() const { return static_cast<Index>(positions.size()); }
  /// One over the length of the interval before each node, and after the last. It is zero at a Neumann end.
  std::vector<double> Conductances() const;
};

/// The coarse nodes that a fine one is interpolated from.
struct Parents {
  Index low;
  Index high;
  double lowWeight;
  double highWeight;
};

/// The fine node that a coarse one lies on, and how much its two neighbours take from the coarse one.
struct Children {
  std::int64_t centre;
  double before;
  double after;
};

struct AxisTransfer {
  std::vector<Parents> parents;
  std::vector<Children> children;
};

struct CoarseGrid {
  std::array<GridAxis, 3> axes;
  std::array<AxisTransfer, 3> transfers;
  /// The longest interval that this level could have made.
  double maxInterval = 0;
};

/// `maxInterval` is that of the finer level, or 0. The result is empty when one unknown is left.
std::optional<CoarseGrid> CoarsenGrid(const std::array<GridAxis, 3>& fine, double maxInterval);

} // namespace gyre
