#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Index3.h"
#include "Simulations/Solvers/Problems.h"

namespace gyre::GYRE_BACKEND {

/// Where the nodes of a box lie in space and in memory. Layers of ghosts around it spare stencils any
/// branches: node 0 is the box's first, so some ghosts have negative numbers.
struct UniformGrid {
  /// Rows start on the boundaries of a GPU's cache lines.
  static constexpr Index kAlignment = 16;

  Index3 size;
  Vec3 origin;
  Vec3 spacing;
  int dimension;
  Index ghosts;
  Index row;
  Index layer;

  /// The nodes are the image's points. With `trim` 1 they are its cells, each placed at its first corner.
  UniformGrid(const ImageShape& shape, Index trim, Index ghostLayers)
      : dimension(shape.points[2] > 1 ? 3 : 2), ghosts(ghostLayers) {
    for (int axis = 0; axis < 3; ++axis) {
      size[axis] = axis < dimension ? shape.points[axis] - trim : 1;
      origin[axis] = shape.origin[axis];
      spacing[axis] = shape.spacing[axis];
    }
    row = static_cast<Index>(DivideRoundingUp(size[0] + 2 * ghosts, kAlignment)) * kAlignment;
    layer = dimension == 3 ? row * (size[1] + 2 * ghosts) : 0;
  }

  GYRE_HOST_FN Index At(const Index3& at) const { return at[0] + row * at[1] + layer * at[2]; }
  GYRE_HOST_FN Index Stride(int axis) const { return axis == 0 ? 1 : (axis == 1 ? row : layer); }
  /// `shift` is in cells.
  GYRE_HOST_FN Vec3 Position(const Index3& at, const Vec3& shift = {}) const {
    return {origin[0] + (at[0] + shift[0]) * spacing[0], origin[1] + (at[1] + shift[1]) * spacing[1],
            origin[2] + (at[2] + shift[2]) * spacing[2]};
  }
  double CellVolume() const { return spacing[0] * spacing[1] * (dimension == 3 ? spacing[2] : 1); }
  /// The size with one more node along x and y.
  Index3 Corners() const { return size + Index3{1, 1, 0}; }

  /// The periodic image of a node that is no more than one box away.
  GYRE_FN Index3 Wrapped(Index3 at) const {
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] += at[axis] < 0 ? size[axis] : (at[axis] >= size[axis] ? -size[axis] : 0);
    }
    return at;
  }
  GYRE_FN Index3 Clamped(Index3 at) const {
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] = Max(0, Min(at[axis], size[axis] - 1));
    }
    return at;
  }
};

/// Calls body(at) for each node in a box. The calls must not depend on each other, as a CPU runs several at
/// once in its vector registers.
template <class Body>
void ForEachGridNode(const char* label, const Index3& size, const Body& body) {
#ifdef __CUDACC__
  // A block takes a tile, so that most neighbours come from its own cache. A box of one row has no such
  // tiles.
  const std::uint32_t shift = size[1] > 1 ? 5 : 7;
  const auto across = static_cast<std::uint32_t>(DivideRoundingUp(size[0], 1U << shift));
  const auto down = static_cast<std::uint32_t>(DivideRoundingUp(size[1], kThreadsPerBlock >> shift));
  const auto run = GYRE_LAMBDA(Index) {
    const std::uint32_t band = blockIdx.x / across;
    const std::uint32_t layer = band / down;
    const Index3 at{
        static_cast<Index>((blockIdx.x - band * across << shift) + threadIdx.x % (1U << shift)),
        static_cast<Index>((band - layer * down) * (kThreadsPerBlock >> shift) + (threadIdx.x >> shift)),
        static_cast<Index>(layer)};
    if (at[0] < size[0] && at[1] < size[1]) {
      body(at);
    }
  };
  ForEach(label, CheckedIndex(1.0 * across * down * size[2] * kThreadsPerBlock, "threads"), run);
#else
  ForEachWide(label, size[1] * size[2], 1 + size[0] / 8, [=](Index row) {
    const Index j = row % size[1];
    const Index k = row / size[1];
    const Index length = size[0];
#ifndef __clang__
    GYRE_GNU_PRAGMA("GCC ivdep")
#endif
    for (Index i = 0; i < length; ++i) {
      body(Index3{i, j, k});
    }
  });
#endif
}

/// Calls body(at) once for each ghost.
template <class Body>
void ForEachGhost(const char* label, const UniformGrid& grid, const Body& body) {
  // The two slabs of an axis take in the ghosts of the axes before it.
  const Index both = 2 * grid.ghosts;
  const Index3 size = grid.size;
  const Index3 alongX{both, size[1], size[2]};
  const Index3 alongY{size[0] + both, both, size[2]};
  const Index3 alongZ{size[0] + both, size[1] + both, grid.dimension == 3 ? both : 0};
  const Index ghosts = grid.ghosts;
  const Index firstY = CountOf(alongX);
  const Index firstZ = firstY + CountOf(alongY);
  ForEach(
      label, firstZ + CountOf(alongZ), GYRE_LAMBDA(Index i) {
        const int axis = i < firstY ? 0 : (i < firstZ ? 1 : 2);
        Index3 at = axis == 0 ? Unflatten(i, alongX)
                              : (axis == 1 ? Unflatten(i - firstY, alongY) : Unflatten(i - firstZ, alongZ));
        GYRE_UNROLL
        for (int a = 0; a < 3; ++a) {
          at[a] += (a == axis && at[a] >= ghosts ? size[a] : 0) - (a <= axis ? ghosts : 0);
        }
        body(at);
      });
}

/// Combines term(at) over a box, in a fixed order, from a start of zero.
template <class T, class Term, class Combine = Plus>
T ReduceGridNodes(const char* label, const Index3& size, const Term& term, Combine combine = {}) {
  return Reduce(
      label, CountOf(size), T{}, GYRE_LAMBDA(Index i) { return term(Unflatten(i, size)); }, combine);
}

} // namespace gyre::GYRE_BACKEND
