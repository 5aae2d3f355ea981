#include "Toolkit/Fronts/Topology/Topology.h"

#include "Toolkit/Fronts/Remesh/EdgeOperations.h"
#include "Toolkit/Fronts/Topology/Rebuild.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct StoppedPoints {
  PointAttributesView attributes;
  Index column;

  GYRE_FN bool Touch(const TriangleMeshView& mesh, Index halfEdge) const {
    return column != kNone && attributes.At(mesh.From(halfEdge), column) +
                                      attributes.At(mesh.To(halfEdge), column) +
                                      attributes.At(mesh.Apex(halfEdge), column) !=
                                  0;
  }
};

Buffer<std::uint64_t> SortedSet(Buffer<std::uint64_t> keyBuffer, const Grid& grid) {
  SortKeys(keyBuffer, grid.KeyBits());
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const auto keep = GYRE_LAMBDA(Index i, Emit<std::uint64_t> & emit) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      emit(keys[i]);
    }
  };
  return Expand<std::uint64_t>("drop repeated cells", keys.Count(), keep).items;
}

/// Calls emit for the cells from `low` to `high`, both included.
GYRE_FN void EmitCells(const Grid& grid, const Node& low, const Node& high, Emit<std::uint64_t>& emit) {
  for (Index k = low[2]; k <= high[2]; ++k) {
    for (Index j = low[1]; j <= high[1]; ++j) {
      for (Index i = low[0]; i <= high[0]; ++i) {
        emit(grid.KeyOf({i, j, k}));
      }
    }
  }
}

/// The cells around the edges on which the front is tangled, with repeats.
Buffer<std::uint64_t> ListTangledCells(const TriangleMeshView& mesh, const GridCrossingsView& crossings,
                                       const StoppedPoints& ignored) {
  const auto list = GYRE_LAMBDA(Index i, Emit<std::uint64_t> & emit) {
    if (crossings.WindingNumberOutside(i) != 0 && !ignored.Touch(mesh, 3 * crossings.all[i].triangle)) {
      const Node node = crossings.NodeOf(i);
      const int axis = crossings.AxisOf(i);
      EmitCells(crossings.grid, Moved(node - Node{1, 1, 1}, axis, 1), node, emit);
    }
  };
  return Expand<std::uint64_t>("list tangled cells", crossings.all.Count(), list).items;
}

GYRE_FN bool IsFold(const TriangleMeshView& mesh, Index halfEdge) {
  constexpr double kCosine = -0.5;
  const Vec3 here = NormalOf(mesh.TriangleAt(halfEdge));
  const Vec3 there = NormalOf(mesh.TriangleAt(mesh.twins[halfEdge]));
  return Dot(here, there) < 0 && Dot(here, there) < kCosine * Norm(here) * Norm(there);
}

/// The cells around necks and folds, with repeats.
Buffer<std::uint64_t> ListPinchedCells(const TriangleMeshView& mesh, const ComponentsView& components,
                                       const Grid& grid, const StoppedPoints& ignored, double shortest,
                                       bool mendsFolds) {
  constexpr double kReachInCells = 0.75;
  const auto list = GYRE_LAMBDA(Index t, Emit<std::uint64_t> & emit) {
    for (Index halfEdge = 3 * t; halfEdge < 3 * t + 3 && mesh.From(halfEdge) != kNone; ++halfEdge) {
      if (mesh.twins[halfEdge] < halfEdge) {
        continue;
      }
      const Vec3 edge = mesh.Along(halfEdge);
      const bool isPinched = (mendsFolds && IsFold(mesh, halfEdge)) ||
                             (SquaredNorm(edge) < shortest * shortest &&
                              CheckLinkCondition(mesh, halfEdge) == LinkCondition::Neck);
      if (isPinched && components.IsClosedAt(mesh.From(halfEdge)) && !ignored.Touch(mesh, halfEdge)) {
        const Box box =
            Box::Around(mesh.points[mesh.From(halfEdge)] + edge * 0.5, kReachInCells * grid.Spacing());
        EmitCells(grid, grid.CellAt(box.low), grid.CellAt(box.high), emit);
      }
    }
  };
  return Expand<std::uint64_t>("list pinched cells", mesh.TriangleCount(), list).items;
}

/// Removes the closed components that lie within dx of one of their points.
void RemoveTinyComponents(const TriangleMeshView& mesh, const ComponentsView& components, double dx) {
  Buffer<std::uint8_t> marks = Copy(components.isOpen);
  const Span<std::uint8_t> stays = marks.Write();
  ForEach(
      "size components", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        const Index root = components.roots[p];
        if (AtomicLoad(stays[root]) == 0 && SquaredNorm(mesh.points[p] - mesh.points[root]) > dx * dx) {
          AtomicStore<std::uint8_t>(stays[root], 1);
        }
      });
  ForEach(
      "drop tiny components", mesh.corners.Count(), GYRE_LAMBDA(Index halfEdge) {
        const Index p = mesh.From(halfEdge);
        if (p != kNone && stays[components.roots[p]] == 0) {
          mesh.corners[halfEdge] = kNone;
          AtomicStore(mesh.spokes[p], kNone);
        }
      });
}

/// The mesh need not be compact. Each removed point is then a root of its own, and is not counted.
Index CountClosedComponents(const TriangleMeshView& mesh, const ComponentsView& components) {
  const auto isClosedRoot = GYRE_LAMBDA(Index p) {
    return mesh.spokes[p] != kNone && components.roots[p] == p && components.IsClosedAt(p);
  };
  return CountIf("count closed components", mesh.PointCount(), isClosedRoot);
}

bool RebuildTangles(FrontMesh& front, const Spacing& spacing, const TangleRules& rules) {
  const TriangleMeshView mesh = front.View();
  const Box bounds = BoundsOf(mesh);
  const Components connected(mesh);
  const ComponentsView components(connected);
  if (rules.onlyMerges && CountClosedComponents(mesh, components) < 2) {
    return false;
  }
  const Grid grid(bounds, spacing.dx, rules.seed);
  if (!rules.onlyMerges) {
    RemoveTinyComponents(mesh, components, spacing.dx);
  }
  const GridCrossings crossings = FindGridCrossings(mesh, connected, grid);
  const StoppedPoints stops{front.PointAttributes(), rules.stoppedColumn};
  Buffer<std::uint64_t> tangled = ListTangledCells(mesh, crossings.Read(), stops);
  const Buffer<std::uint64_t> pinched =
      rules.onlyMerges
          ? Buffer<std::uint64_t>()
          : ListPinchedCells(mesh, components, grid, stops, spacing.ShortestAtBend(), rules.mendsFolds);
  if (tangled.Empty() && pinched.Empty()) {
    return false;
  }
  if (stops.column != kNone) {
    tangled = ListTangledCells(mesh, crossings.Read(), {{}, kNone});
  }
  const Buffer<std::uint64_t> cells = SortedSet(Concatenate(tangled.Read(), pinched.Read()), grid);
  return Rebuild(front, crossings.Read(), {grid, cells.Read()}, spacing.maxTriangles);
}

} // namespace

void Untangle(FrontMesh& front, const Spacing& spacing, const TangleRules& rules) {
  if (front.surface.pointCount > 0 && RebuildTangles(front, spacing, rules)) {
    Remesh(front, spacing);
    const Components components(front.View());
    RemoveTinyComponents(front.View(), ComponentsView(components), spacing.dx);
  }
}

void OrientCavities(const TriangleMeshView& mesh, double dx) {
  const Components connected(mesh);
  const ComponentsView components(connected);
  if (CountClosedComponents(mesh, components) < 2) {
    return;
  }
  // Without remeshing dx may be any length, and this grid need not resolve the front.
  constexpr double kMaxCells = 2048;
  const Box bounds = BoundsOf(mesh);
  const Grid grid(bounds, std::max(dx, MaxAbs(bounds.high - bounds.low) / kMaxCells), 0);
  const GridCrossings found = FindGridCrossings(mesh, connected, grid);
  const GridCrossingsView crossings = found.Read();
  Buffer<Index> windingBuffer = Tabulate<Index>(
      "clear winding numbers", mesh.PointCount(), GYRE_LAMBDA(Index) { return kMaxIndex; });
  const Span<Index> windings = windingBuffer.Write();
  ForEach(
      "find winding numbers", crossings.all.Count(), GYRE_LAMBDA(Index i) {
        AtomicMin(windings[components.roots[mesh.From(3 * crossings.all[i].triangle)]],
                  crossings.WindingNumberOutside(i));
      });
  const Buffer<std::uint8_t> turns = Tabulate<std::uint8_t>(
      "find cavities", windings.Count(),
      GYRE_LAMBDA(Index p) { return windings[p] != kMaxIndex && windings[p] % 2 == 1; });
  ReverseOrientation(mesh, connected, turns.Read());
}

} // namespace gyre::GYRE_BACKEND
