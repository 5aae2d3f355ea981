#include "Toolkit/Fronts/Topology/Crossings.h"

#include "Core/Math/Hash.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A triangle that is wider is scan converted, since a sliver fills little of its box.
constexpr Index kWideInCells = 4;

/// The bounds of a triangle's cut by a plane of the grid.
GYRE_COLD_FN Box SectionOf(const Triangle& triangle, int axis, double level) {
  Box section;
  for (int k = 0; k < 3; ++k) {
    const Vec3& a = triangle[k];
    const Vec3& b = triangle[(k + 1) % 3];
    if (a[axis] != b[axis] && Min(a[axis], b[axis]) <= level && level <= Max(a[axis], b[axis])) {
      section += Box::Around(a + (b - a) * ((level - a[axis]) / (b[axis] - a[axis])));
    }
  }
  return section;
}

GYRE_FN void EmitCrossings(const Grid& grid, const Triangle& triangle, Index t, Emit<GridCrossing>& emit) {
  const Box box = BoxAround(triangle);
  const Node low = grid.CellAt(box.low);
  const Node high = grid.CellAt(box.high);
  GYRE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    Node node{};
    for (node[u] = low[u] + 1; node[u] <= high[u]; ++node[u]) {
      Index first = low[v] + 1;
      Index last = high[v];
      if (last - first > kWideInCells) {
        const Box section = SectionOf(triangle, u, grid.Position(node)[u]);
        if (!IsFinite(section.low)) {
          continue;
        }
        first = Max(first, grid.CellAt(section.low)[v]);
        last = Min(last, grid.CellAt(section.high)[v] + 1);
      }
      for (node[v] = first; node[v] <= last; ++node[v]) {
        const Vec3 on = grid.Position(node);
        Vec3 weights;
        GYRE_UNROLL
        for (int k = 0; k < 3; ++k) {
          weights[k] = Cross(triangle[(k + 1) % 3] - on, triangle[(k + 2) % 3] - on)[axis];
        }
        const int positives = int{weights[0] > 0} + int{weights[1] > 0} + int{weights[2] > 0};
        const double sum = weights[0] + weights[1] + weights[2];
        if (positives % 3 == 0 && sum != 0) {
          const double rise =
              weights[1] * (triangle[1] - triangle[0])[axis] + weights[2] * (triangle[2] - triangle[0])[axis];
          emit({grid.LineKey(node, axis), triangle[0][axis] + rise / sum, t, positives == 0 ? 1 : -1});
        }
      }
    }
  }
}

/// An empty `isOpen` takes all components.
GridCrossings ListCrossings(const TriangleMeshView& mesh, Span<const Index> roots,
                            Span<const std::uint8_t> isOpen, const Grid& grid) {
  const auto list = GYRE_LAMBDA(Index t, Emit<GridCrossing> & emit) {
    if (mesh.From(3 * t) != kNone && (isOpen.Empty() || isOpen[roots[mesh.From(3 * t)]] == 0)) {
      EmitCrossings(grid, mesh.TriangleAt(3 * t), t, emit);
    }
  };
  const Buffer<GridCrossing> found = Expand<GridCrossing>("find crossings", mesh.TriangleCount(), list).items;
  const auto lineOf = GYRE_LAMBDA(const GridCrossing& crossing) {
    return crossing.line;
  };
  return {grid, SortBy(found.Read(), grid.LineKeyBits(), lineOf)};
}

/// A region reaches this many cells beyond the front, at most.
constexpr int kGridMargin = 4;

Vec3 ShiftedOrigin(const Box& bounds, double spacing, std::uint64_t seed) {
  Vec3 origin;
  for (int axis = 0; axis < 3; ++axis) {
    origin[axis] = bounds.low[axis] - spacing * (kGridMargin + UniformFrom(3 * seed + axis));
  }
  return origin;
}

} // namespace

Grid::Grid(const Box& bounds, double spacing, std::uint64_t seed)
    : Grid(ShiftedOrigin(bounds, spacing, seed), spacing, bounds.high) {}

Grid::Grid(const Vec3& origin, double spacing, const Vec3& high)
    : origin_(origin), spacing_(spacing), perSpacing_(1 / spacing) {
  constexpr int kMaxBits = 20;
  const double nodes = MaxAbs(high - origin_) / spacing + kGridMargin + 2;
  if (!(nodes < 1 << kMaxBits)) {
    throw Error(
        "The front is over a million edges wide, too wide to change its topology. Raise EdgeLength, or "
        "turn AllowTopologyChanges off.");
  }
  bits_ = BitsFor(static_cast<std::uint64_t>(nodes));
}

GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Components& components,
                                const Grid& grid) {
  return ListCrossings(mesh, components.roots.Read(), components.isOpen.Read(), grid);
}

GridCrossings FindGridCrossings(const TriangleMeshView& mesh, const Grid& grid) {
  return ListCrossings(mesh, {}, {}, grid);
}

} // namespace gyre::GYRE_BACKEND
