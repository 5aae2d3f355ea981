#include "Toolkit/Laplacian/Grid/GridAxis.h"

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

/// Intervals up to this factor longer than the shortest merge along with it. The square root of two bounds
/// the cells' aspect ratio whether they merge or not.
constexpr double kSlack = 1.42;
constexpr double kUnmergeable = std::numeric_limits<double>::infinity();

/// The position of an unknown, or of the Dirichlet end for an index just outside the unknowns.
std::optional<double> PositionOf(const GridAxis& axis, Index i) {
  if (i < axis.first || i >= axis.end) {
    return axis.dirichletEnds[i < axis.first ? 0 : 1];
  }
  return axis.positions[i];
}

/// The length of the interval that dropping this node would make. A node at a Neumann end stays until it is
/// one of the last two.
double LengthWithout(const GridAxis& axis, Index i) {
  const std::optional<double> before = PositionOf(axis, i - 1);
  const std::optional<double> after = PositionOf(axis, i + 1);
  const Index unknowns = axis.end - axis.first;
  if (before && after && unknowns > 1) {
    return *after - *before;
  }
  return before && unknowns == 2 && !axis.dirichletEnds[0] ? 2 * (axis.positions[i] - *before) : kUnmergeable;
}

std::vector<bool> ChooseDropped(const GridAxis& axis, double maxInterval) {
  // Short intervals go first, so that none is left over from level to level. Rounding makes ties of equals.
  std::vector<std::pair<long, Index>> candidates;
  for (Index i = axis.first; i < axis.end; ++i) {
    if (const double length = LengthWithout(axis, i); length <= maxInterval) {
      candidates.emplace_back(std::lround(16 * length / maxInterval), i);
    }
  }
  std::sort(candidates.begin(), candidates.end());
  std::vector<bool> isDropped(axis.Size());
  for (const auto& [length, i] : candidates) {
    isDropped[i] = (i == 0 || !isDropped[i - 1]) && (i + 1 == axis.Size() || !isDropped[i + 1]);
  }
  return isDropped;
}

/// `next` is the first coarse node after the dropped one.
Parents InterpolateDropped(const GridAxis& fine, Index i, Index next, Index coarseSize) {
  const std::optional<double> before = PositionOf(fine, i - 1);
  const std::optional<double> after = PositionOf(fine, i + 1);
  const double share = before && after ? (fine.positions[i] - *before) / (*after - *before) : 0;
  return {std::max(next - 1, 0), std::min(next, coarseSize - 1), next > 0 ? 1 - share : 0,
          next < coarseSize ? share : 0};
}

void CoarsenAxis(const GridAxis& fine, double maxInterval, GridAxis& coarse, AxisTransfer& transfer) {
  const std::vector<bool> isDropped = ChooseDropped(fine, maxInterval);
  transfer.parents.resize(fine.Size());
  for (Index i = fine.first; i < fine.end; ++i) {
    if (!isDropped[i]) {
      transfer.parents[i] = {coarse.Size(), coarse.Size(), 1, 0};
      transfer.children.push_back({i, 0, 0});
      coarse.positions.push_back(fine.positions[i]);
      coarse.widths.push_back(fine.widths[i]);
    }
  }
  coarse.end = coarse.Size();
  coarse.dirichletEnds = fine.dirichletEnds;
  for (Index i = fine.first, next = 0; i < fine.end; ++i) {
    if (!isDropped[i]) {
      ++next;
      continue;
    }
    const Parents parents = transfer.parents[i] = InterpolateDropped(fine, i, next, coarse.Size());
    transfer.children[parents.low].after += parents.lowWeight;
    transfer.children[parents.high].before += parents.highWeight;
    coarse.widths[parents.low] += parents.lowWeight * fine.widths[i];
    coarse.widths[parents.high] += parents.highWeight * fine.widths[i];
  }
}

} // namespace

std::vector<double> GridAxis::Conductances() const {
  std::vector<double> conductances(positions.size() + 1);
  for (Index i = first; i <= end && first < end; ++i) {
    const std::optional<double> before = PositionOf(*this, i - 1);
    const std::optional<double> here = PositionOf(*this, i);
    conductances[i] = before && here ? 1 / (*here - *before) : 0;
  }
  return conductances;
}

std::optional<CoarseGrid> CoarsenGrid(const std::array<GridAxis, 3>& fine, double maxInterval) {
  double shortest = kUnmergeable;
  for (const GridAxis& axis : fine) {
    if (axis.first >= axis.end) {
      return std::nullopt;
    }
    for (Index i = axis.first; i < axis.end; ++i) {
      shortest = std::min(shortest, LengthWithout(axis, i));
    }
  }
  if (shortest == kUnmergeable) {
    return std::nullopt;
  }
  CoarseGrid coarse;
  coarse.maxInterval = std::max(2 * maxInterval, kSlack * shortest);
  for (int a = 0; a < 3; ++a) {
    CoarsenAxis(fine[a], coarse.maxInterval, coarse.axes[a], coarse.transfers[a]);
  }
  return coarse;
}

} // namespace gyre
