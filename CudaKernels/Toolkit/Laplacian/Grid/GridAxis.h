#pragma once

#include "Core/Exec/Types.h"

#include <array>
#include <optional>
#include <vector>

/// How a grid coarsens, one axis at a time. Only intervals below a common length merge, so stretched cells
/// grow towards cubes, where a point smoother works. Coarse nodes are some of the fine ones.
namespace gyre {

struct GridAxis {
  std::vector<double> positions;
  std::vector<double> widths;
  /// The unknowns. A node outside them lies on a wall.
  Index first = 0;
  Index end = 0;
  /// Where the solution is held, before the first unknown and after the last.
  std::array<std::optional<double>, 2> dirichletEnds;

  Index Size() const { return static_cast<Index>(positions.size()); }
  /// One over the length of the interval before each node, and after the last. Zero where nothing flows.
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

/// `maxInterval` is that of the level above, or 0. Nothing when one node is left.
std::optional<CoarseGrid> CoarsenGrid(const std::array<GridAxis, 3>& fine, double maxInterval);

} // namespace gyre
