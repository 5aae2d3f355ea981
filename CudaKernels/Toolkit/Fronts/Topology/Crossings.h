#pragma once

#include "Toolkit/Fronts/Topology/Grid.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Where a line of the grid passes through a triangle.
struct GridCrossing {
  std::uint64_t line;
  /// The coordinate along it.
  double position;
  Index triangle;
  /// 1 where the line enters, and -1 where it leaves.
  Index step;
};

/// A place's depth is the number of times that the front winds around it. Those of depth 1 or more are the
/// inner component, and the rest the outer one.
struct GridCrossingsView {
  Grid grid;
  /// Sorted.
  Span<const std::uint64_t> lines;
  Span<const GridCrossing> all;

  GYRE_FN int AxisOf(Index i) const { return static_cast<int>(lines[i] & 3); }

  /// The node at which the crossed edge starts.
  GYRE_FN Node NodeOf(Index i) const {
    const int axis = AxisOf(i);
    const Node across = grid.NodeOf(lines[i] >> 2);
    Node node;
    node[axis] = grid.Slab(axis, all[i].position);
    node[(axis + 1) % 3] = across[0];
    node[(axis + 2) % 3] = across[1];
    return node;
  }

  /// Just outside the crossed triangle. It is 0 wherever the front is not tangled.
  GYRE_FN int DepthOutside(Index i) const {
    int depth = Min(all[i].step, 0);
    for (const Index way : {-1, 1}) {
      for (Index j = i + way; j >= 0 && j < all.Count() && lines[j] == lines[i]; j += way) {
        const bool isBefore =
            all[j].position < all[i].position || (all[j].position == all[i].position && j < i);
        depth += isBefore ? all[j].step : 0;
      }
    }
    return depth;
  }

  GYRE_FN int DepthAt(const Node& node) const {
    const KeyRun run(lines, grid.LineKey(node, 0));
    int depth = 0;
    for (const GridCrossing& crossing : all.Slice(run.first, run.count)) {
      depth += crossing.position < grid.Plane(0, node[0]) ? crossing.step : 0;
    }
    return depth;
  }
};

struct GridCrossings {
  Grid grid;
  Sorted<GridCrossing> byLine;

  GridCrossingsView Read() const { return {grid, byLine.keys.Read(), byLine.items.Read()}; }
};

/// Those of a mesh's closed pieces.
GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Components& components, const Grid& grid);
/// Those of all pieces. An open one must reach past all lines whose depths are wanted.
GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Grid& grid);

} // namespace gyre::GYRE_BACKEND
