#include "Toolkit/Isosurface/WeldedLoops.h"

#include "Toolkit/Isosurface/EarClipping.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct LoopCorner {
  Crossing edge;
  Index loop;
};

/// Moves crossings onto the nodes that lie on their level, but for the pinched ones, and drops what then
/// repeats or has no extent.
Lists<LoopCorner> CollapseLoops(const LevelField& field, const Loops& loops, int dimension,
                                Span<const std::uint8_t> isPinched) {
  const Span<const Loop> all = loops.all.Read();
  const Span<const Crossing> crossings = loops.crossings.Read();
  const auto produce = GYRE_LAMBDA(Index i, Emit<LoopCorner> & emit) {
    const Loop loop = all[i];
    const double level = field.levels[loop.level];
    const auto at = [&](Index k) {
      const Crossing edge = crossings[loop.first + k];
      const Index node = field.values[edge.above] == level ? edge.above : edge.below;
      const bool collapses =
          !edge.IsNode() && field.values[node] == level && (isPinched.Empty() || isPinched[node] == 0);
      return collapses ? Crossing{node, node} : edge;
    };
    const auto forEachDistinct = [&](const auto& visit) {
      Crossing last = at(loop.size - 1);
      for (Index k = 0; k < loop.size; ++k) {
        const Crossing here = at(k);
        if (here.Key() != last.Key() || dimension == 0) {
          visit(here);
        }
        last = here;
      }
    };
    int count = 0;
    forEachDistinct([&](Crossing) { ++count; });
    if (count > dimension) {
      forEachDistinct([&](Crossing edge) { emit({edge, i}); });
    }
  };
  return Expand<LoopCorner>("collapse loops", all.Count(), produce);
}

/// Sorts the corners by their edges. The sort is stable, so the levels on one edge stay apart.
WeldedLoops MakeVertices(const ConformingView& nodes, RowMap inputPoint, const LevelField& field,
                         Span<const Loop> loops, Lists<LoopCorner> collapsed) {
  const Span<const LoopCorner> corners = collapsed.items.Read();
  const int bits = BitsFor(nodes.NodeCount());
  Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "key crossings", corners.Count(), GYRE_LAMBDA(Index i) {
        return static_cast<std::uint64_t>(inputPoint(corners[i].edge.above)) << bits |
               static_cast<std::uint64_t>(inputPoint(corners[i].edge.below));
      });
  const Buffer<Index> orderBuffer = SortKeys(keyBuffer, 2 * bits);
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const Span<const Index> order = orderBuffer.Read();

  WeldedLoops welded;
  welded.loopsOfVertex.items = Tabulate<Index>(
      "follow crossings", order.Count(), GYRE_LAMBDA(Index i) { return corners[order[i]].loop; });
  const Span<const Index> around = welded.loopsOfVertex.items.Read();
  const bool hasOneLevel = field.levels.Count() == 1;
  welded.loopsOfVertex.offsets = Select(
      "find vertices", CheckedIndex(keys.Count() + 1.0, "corners of polygons"), GYRE_LAMBDA(Index i) {
        return i == 0 || i == keys.Count() || keys[i] != keys[i - 1] ||
               (!hasOneLevel && loops[around[i]].level != loops[around[i - 1]].level);
      });
  const Span<const Index> firsts = welded.loopsOfVertex.offsets.Read();
  welded.verticesOfLoop = {std::move(collapsed.offsets), Buffer<Index>(corners.Size())};
  welded.positions = Buffer<Vec3>(firsts.Size() - 1);
  const Span<Index> vertexOfCorner = welded.verticesOfLoop.items.Write();
  const Span<Vec3> positions = welded.positions.Write();
  welded.vertices = Tabulate<EdgeVertex>(
      "make vertices", positions.Count(), GYRE_LAMBDA(Index v) {
        for (Index i = firsts[v]; i < firsts[v + 1]; ++i) {
          vertexOfCorner[order[i]] = v;
        }
        const LoopCorner corner = corners[order[firsts[v]]];
        const double share = field.ShareOf(corner.edge, loops[corner.loop].level);
        positions[v] = PositionOn(nodes, corner.edge, share);
        return EdgeVertex{corner.edge, share};
      });
  return welded;
}

void KeepLoopsWhole(WeldedLoops& welded) {
  const ListsView<Index> loops = welded.verticesOfLoop.Read();
  const Index count = loops.offsets.Count() - 1;
  welded.loopOfCell = Select(
      "select whole loops", count, GYRE_LAMBDA(Index i) { return !loops[i].Empty(); });
  const Span<const Index> kept = welded.loopOfCell.Read();
  welded.cells = {Tabulate<Index>(
                      "start whole loops", kept.Count() + 1,
                      GYRE_LAMBDA(Index i) { return loops.offsets[i < kept.Count() ? kept[i] : count]; }),
                  Copy(loops.items)};
}

void SplitPositions(WeldedLoops& welded) {
  // In units of which the surface spans this many, a float holds the fourth power of any edge's length.
  constexpr double kSpan = 1e8;
  const Span<const Vec3> positions = welded.positions.Read();
  const Box bounds = Reduce(
      "bound vertices", positions.Count(), Box(), GYRE_LAMBDA(Index v) { return Box::Around(positions[v]); },
      Plus());
  const double perUnit = kSpan / MaxAbs(bounds.high - bounds.low);
  if (perUnit > 0 && std::isfinite(perUnit)) {
    welded.splitUnit = 1 / perUnit;
    welded.splitPositions = Tabulate<SplitPoint>(
        "split vertices", positions.Count(),
        GYRE_LAMBDA(Index v) { return SplitPoint::Of((positions[v] - bounds.low) * perUnit); });
  }
}

template <class Point>
void TriangulateLoops(Span<const Loop> loops, Span<const Point> positions, WeldedLoops& welded) {
  const ListsView<Index> ids = welded.verticesOfLoop.Read();
  // A diagonal might lie in an ambiguous face, and be the neighbour's diagonal too.
  welded.loopOfHub = Select(
      "select loops with hubs", loops.Count(), GYRE_LAMBDA(Index i) {
        return ids[i].Count() > kMaxEarClipperSize ||
               (loops[i].hasAmbiguousFace != 0 && !SpatialPolygon<Point>{ids[i], positions}.IsPlanar());
      });
  CheckedIndex(1.0 * welded.vertices.Count() + welded.loopOfHub.Count(), "points");
  const Span<const Index> hubs = welded.loopOfHub.Read();
  const auto hubOf = GYRE_LAMBDA(Index i) {
    const Index at = FirstAtOrAfter(hubs, i, [](Index each) { return each; });
    return at < hubs.Count() && hubs[at] == i ? positions.Count() + at : kNone;
  };
  Index count = 0;
  const Buffer<Index> firstBuffer = OffsetsFromCounts(
      "count triangles", loops.Count(),
      GYRE_LAMBDA(Index i) { return hubOf(i) != kNone ? ids[i].Count() : Max(ids[i].Count() - 2, 0); },
      count);
  const Span<const Index> firsts = firstBuffer.Read();
  welded.cells.items = Buffer<Index>(CheckedIndex(3.0 * count, "corners of triangles"));
  welded.cells.offsets = Tabulate<Index>(
      "start triangles", count + 1, GYRE_LAMBDA(Index i) { return 3 * i; });
  welded.loopOfCell = Buffer<Index>(count);
  const Span<Index> corners = welded.cells.items.Write();
  const Span<Index> loopOfCell = welded.loopOfCell.Write();
  ForEachLong(
      "triangulate loops", loops.Count(), 8, GYRE_LAMBDA(Index i) {
        std::size_t next = firsts[i];
        const auto add = [&](Index a, Index b, Index c) {
          corners[3 * next] = a;
          corners[3 * next + 1] = b;
          corners[3 * next + 2] = c;
          loopOfCell[next++] = i;
        };
        const Span<const Index> own = ids[i];
        if (own.Count() == firsts[i + 1] - firsts[i]) {
          for (Index k = 0; k < own.Count(); ++k) {
            add(hubOf(i), own[k], own[(k + 1) % own.Count()]);
          }
        } else if (own.Count() == 3) {
          add(own[0], own[1], own[2]);
        } else {
          EarClipper<Point>({own, positions}).ForEachTriangle(add);
        }
      });
}

/// Marks the nodes at the ends of edges that are not manifold, and returns whether there are any.
bool MarkPinchedNodes(const WeldedLoops& welded, Index nodeCount, Buffer<std::uint8_t>& marks) {
  const Span<const EdgeVertex> vertices = welded.vertices.Read();
  const auto isAtNode = GYRE_LAMBDA(Index v) {
    return v < vertices.Count() && vertices[v].edge.IsNode();
  };
  if (CountIf("count vertices at nodes", vertices.Count(), isAtNode) == 0) {
    return false;
  }
  const ListsView<Index> cells = welded.cells.Read();
  const int bits = BitsFor(welded.PointCount());
  const auto produce = GYRE_LAMBDA(Index c, Emit<std::uint64_t> & emit) {
    Index from = cells[c][cells[c].Count() - 1];
    for (const Index to : cells[c]) {
      if (isAtNode(from) || isAtNode(to)) {
        emit(static_cast<std::uint64_t>(from) << bits | static_cast<std::uint64_t>(to));
      }
      from = to;
    }
  };
  Buffer<std::uint64_t> edgeBuffer =
      Expand<std::uint64_t>("list edges at nodes", welded.loopOfCell.Count(), produce).items;
  SortKeys(edgeBuffer, 2 * bits);
  const Span<const std::uint64_t> edges = edgeBuffer.Read();
  if (marks.Empty()) {
    marks = Buffer<std::uint8_t>::Zeros(nodeCount);
  }
  const Span<std::uint8_t> isPinched = marks.Write();
  const auto mark = GYRE_LAMBDA(Index i) {
    const auto from = static_cast<Index>(edges[i] >> bits);
    const auto to = static_cast<Index>(edges[i] & ((std::uint64_t{1} << bits) - 1));
    const bool isRepeated = from == to || (i > 0 && edges[i - 1] == edges[i]);
    for (int end = 0; end < 2; ++end) {
      const Index v = end == 0 ? from : to;
      if (isRepeated && isAtNode(v)) {
        AtomicStore<std::uint8_t>(isPinched[vertices[v].edge.above], 1);
      }
    }
    return isRepeated;
  };
  return CountIf("mark pinched nodes", edges.Count(), mark) > 0;
}

} // namespace

WeldedLoops WeldLoops(const ConformingView& nodes, RowMap inputPoint, const LevelField& field,
                      const Loops& loops, int dimension, const CutOptions& options) {
  constexpr int kMaxRounds = 4;
  Buffer<std::uint8_t> isPinched;
  for (int round = 1;; ++round) {
    if (round == kMaxRounds) {
      // With no node collapsed, the surface is that of a level just beside this one, and so manifold.
      isPinched = Buffer<std::uint8_t>::AllBitsSet(nodes.NodeCount());
    }
    WeldedLoops welded = MakeVertices(nodes, inputPoint, field, loops.all.Read(),
                                      CollapseLoops(field, loops, dimension, isPinched.Read()));
    if (dimension == 2 && options.isSingle) {
      SplitPositions(welded);
    }
    if (dimension < 2 || !options.triangulates) {
      KeepLoopsWhole(welded);
    } else if (welded.splitPositions.Empty()) {
      TriangulateLoops(loops.all.Read(), welded.positions.Read(), welded);
    } else {
      TriangulateLoops(loops.all.Read(), welded.splitPositions.Read(), welded);
    }
    if (dimension < 2 || options.keepsWholeCells || round == kMaxRounds ||
        !MarkPinchedNodes(welded, nodes.NodeCount(), isPinched)) {
      return welded;
    }
  }
}

} // namespace gyre::GYRE_BACKEND
