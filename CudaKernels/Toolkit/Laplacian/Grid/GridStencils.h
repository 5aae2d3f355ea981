#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Index3.h"

/// The seven-point operator on one level of a grid.
namespace gyre::GYRE_BACKEND {

/// The unknowns of a level: a box within its array of nodes.
struct GridRange {
  Index3 size;
  Index3 first;
  Index3 count;
};

constexpr int kBothColours = -1;

/// Calls body(at, node) for the unknowns of one colour of the chequerboard, or of both.
template <class Body>
void ForEachUnknown(const char* label, const GridRange& range, int colour, const Body& body) {
  const Index step = colour == kBothColours ? 1 : 2;
  const Index perRow = (range.count[0] + step - 1) / step;
  // A CPU thread takes a row, and a GPU thread a node.
  const auto threadsPerRow = static_cast<std::uint32_t>(kOnGpu ? perRow : 1);
  const auto rowsPerLayer = static_cast<std::uint32_t>(range.count[1]);
  const auto run = GYRE_LAMBDA(Index thread) {
    const std::uint32_t row = static_cast<std::uint32_t>(thread) / threadsPerRow;
    const std::uint32_t layer = row / rowsPerLayer;
    const Index j = range.first[1] + static_cast<Index>(row - layer * rowsPerLayer);
    const Index k = range.first[2] + static_cast<Index>(layer);
    const Index start = Flatten({0, j, k}, range.size);
    const Index end = range.first[0] + range.count[0];
    Index i = range.first[0] + step * (thread - static_cast<Index>(row * threadsPerRow));
    i += (step - 1) & (range.first[0] + j + k + colour);
    for (; i < end; i = kOnGpu ? end : i + step) {
      body(Index3{i, j, k}, start + i);
    }
  };
  const Index threads = static_cast<Index>(threadsPerRow) * range.count[1] * range.count[2];
  if constexpr (kOnGpu) {
    ForEach(label, threads, run);
  } else {
    ForEachLong(label, threads, 1 + perRow / 8, run);
  }
}

/// A node's conductances to its neighbours or to Dirichlet sides, before and after it on each axis.
struct StencilRow {
  Vec3 before;
  Vec3 after;
  /// The conductance to Dirichlet nodes and faces inside the grid, which adds only to the diagonal.
  double sink;

  GYRE_FN double Diagonal() const {
    return sink + (before[0] + after[0]) + (before[1] + after[1]) + (before[2] + after[2]);
  }

  /// The operator's row times x. Beyond the array, x is zero. Differences keep a large mean from costing
  /// digits.
  GYRE_FN double Times(Span<const double> x, const Index3& size, const Index3& at, Index node) const {
    const double own = x[node];
    double sum = sink * own;
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Index stride = StrideOf(axis, size);
      sum += before[axis] * (own - (at[axis] > 0 ? x[node - stride] : 0));
      sum += after[axis] * (own - (at[axis] + 1 < size[axis] ? x[node + stride] : 0));
    }
    return sum;
  }
};

/// A tensor-product stencil, which needs only one table an axis. It serves a grid without holes, whose
/// Dirichlet conditions cover whole sides.
struct SeparableStencil {
  Span<const double> widths[3];
  Span<const double> conductances[3];

  GYRE_FN StencilRow At(const Index3& at) const {
    const Vec3 width{widths[0][at[0]], widths[1][at[1]], widths[2][at[2]]};
    const Vec3 sections{width[1] * width[2], width[0] * width[2], width[0] * width[1]};
    StencilRow row{};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      row.before[axis] = sections[axis] * conductances[axis][at[axis]];
      row.after[axis] = sections[axis] * conductances[axis][at[axis] + 1];
    }
    return row;
  }
};

/// A stored stencil, for grids with masks. Each node has the conductance before it on each axis and then its
/// sink. The array has one more node on each axis that is not flat. A node that is not an unknown has no
/// conductances.
struct MaskedStencil {
  Span<const Vec<4>> entries;
  Index3 paddedSize;

  GYRE_FN StencilRow At(const Index3& at) const {
    const Index entry = Flatten(at, paddedSize);
    StencilRow row{{}, {}, entries[entry][3]};
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      row.before[axis] = entries[entry][axis];
      row.after[axis] = paddedSize[axis] > 1 ? entries[entry + StrideOf(axis, paddedSize)][axis] : 0;
    }
    return row;
  }
};

} // namespace gyre::GYRE_BACKEND
