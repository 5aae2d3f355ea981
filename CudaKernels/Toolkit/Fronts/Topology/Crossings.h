#pragma once

#include "Toolkit/Fronts/Topology/Grid.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// Where a line of the grid passes through a triangle.
struct GridCrossing {
  std::uint64_t line;
  /// The coordinate along the line.
  double position;
  Index triangle;
  /// 1 where the line enters, and -1 where it leaves.
  Index step;
};

/// The signed crossings along a grid line add up to the front's winding number. Places where that is 1 or
/// more are inside, and the rest are outside.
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

  /// The winding number just outside the crossed triangle. It is 0 wherever the front is not tangled.
  GYRE_FN int WindingNumberOutside(Index i) const {
    int winding = Min(all[i].step, 0);
    for (const Index way : {-1, 1}) {
      for (Index j = i + way; j >= 0 && j < all.Count() && lines[j] == lines[i]; j += way) {
        const bool isBefore =
            all[j].position < all[i].position || (all[j].position == all[i].position && j < i);
        winding += isBefore ? all[j].step : 0;
      }
    }
    return winding;
  }

  GYRE_FN int DepthAt(const Node& node) const {
    const KeyRun run(lines, grid.LineKey(node, 0));
    int winding = 0;
    for (const GridCrossing& crossing : all.Slice(run.first, run.count)) {
      winding += crossing.position < grid.Plane(0, node[0]) ? crossing.step : 0;
    }
    return winding;
  }
};

struct GridCrossings {
  Grid grid;
  Sorted<GridCrossing> byLine;

  GridCrossingsView Read() const { return {grid, byLine.keys.Read(), byLine.items.Read()}; }
};

/// The crossings of a mesh's closed components.
GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Components& components, const Grid& grid);
/// The crossings of all components. An open one must reach past all lines whose winding numbers are wanted.
GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Grid& grid);

} // namespace gyre::GYRE_BACKEND
