// Exact volume fractions by binary space partitioning (BSP), for the mixed cells that Prisms.cxx leaves. One
// with many items is first bisected into subcells, along an axis or along sliver triangles, until each has
// few. BspClipper then cuts each subcell into convex pieces of one material.
#include "Analysis/VolumeFractions/BspClipper.h"
#include "Analysis/VolumeFractions/Prisms.h"
#include "Core/Exec/Launch/ForEachDivergent.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The most work that a subcell should hold, and what its items add. A GPU waits for its busiest subcells.
constexpr Index kMaxLoad = 60;
constexpr Index kLoadOfTriangle = 5;
constexpr Index kLoadOfTwoPlanes = 3;
constexpr Index kLoadOfRound = 18;
/// Oblique cuts use up a polytope's capacity, and each sliver's plane runs past all the others.
constexpr Index kLoadOfCuts = 10;
/// Bisection cannot separate shapes that coincide, so it stops after this many splits that only doubled the
/// work.
constexpr Index kMaxFutileSplits = 6;
/// Where rounds meet that are not parallel, subcells shrink to this share of the smaller radius.
constexpr double kSkewShare = 1.0 / 64;
/// Any number of triangles may meet at a point. A subcell below this share of its cell gets one material.
constexpr double kNegligibleShare = 1e-17;
/// Splits avoid the middle, where symmetric shapes have their edges.
constexpr double kSplitAt = 0.4871;
constexpr int kCostOfCell = 256;

/// The part of a mixed cell inside a region.
struct Subcell {
  CellRegion region;
  /// The bounds of the part, which are tighter than the region's box.
  Box bounds;
  Span<const Index> items;
  Index mixed;
  Index futileSplits;
  /// The number of items when `futileSplits` was last reset.
  Index earlierItems;
  /// 1 if the subcell is to be bisected; wide so that the struct has no padding.
  Index splits;
};

/// The storage that the subcells of one depth point into.
struct SubcellLists {
  Lists<Index> items;
  Buffer<Plane> cuts;
};

GYRE_COLD_FN Box BoundsInRegion(const MeshView& mesh, const MixedCell& cell, const CellRegion& region) {
  Box bounds;
  Polytope piece;
  CellPart part;
  for (CellParts parts(mesh, mesh.CellAt(cell.cell), cell.origin, false); parts.Next(part);) {
    region.Clip(part, piece);
    bounds += ConvexHull(cell.origin, piece.Corners(), piece.Count()).LocalBounds();
  }
  return bounds;
}

GYRE_FN bool HasSkewRounds(const SceneView& scene, const MixedCell& cell, const Subcell& subcell) {
  Vec3 corners[8];
  const ConvexHull hull = ConvexHull::Of(cell.origin, subcell.bounds, corners);
  const SphereOrCylinder* first = nullptr;
  bool isSkew = false;
  double smallest = kInfinity;
  for (const Index item : subcell.items) {
    const Solid& solid = scene.SolidOf(item);
    if (solid.IsRound() && hull.SideOf(solid.round) == Side::Both) {
      first = first == nullptr ? &solid.round : first;
      isSkew = isSkew || !first->IsParallelTo(solid.round);
      smallest = Min(smallest, solid.round.radius);
    }
  }
  return isSkew && MaxAbs(subcell.bounds.high - subcell.bounds.low) > kSkewShare * smallest;
}

/// Whether two boundaries are parallel planes or nested rounds. Such layers add one piece each, and bisection
/// would only repeat them.
GYRE_FN bool AreLayers(const Solid& a, const Solid& b) {
  return a.planeCount == b.planeCount && a.round.IsParallelTo(b.round) &&
         (a.planeCount == 1 || (a.IsRound() && b.IsRound() && a.round.IsNestedWith(b.round)));
}

GYRE_FN void DecideSplit(const MeshView& mesh, const SceneView& scene, const MixedCell& cell,
                         Subcell& subcell) {
  const double extent = MaxAbs(subcell.bounds.high - subcell.bounds.low);
  if (extent * extent * (mesh.dimension == 3 ? extent : 1) < kNegligibleShare * cell.size) {
    subcell.items = {};
  }
  Index load = subcell.region.cuts.Empty() ? 0 : kLoadOfCuts;
  for (Index i = 0; i < subcell.items.Count() && load <= kMaxLoad; ++i) {
    const Solid& solid = scene.SolidOf(subcell.items[i]);
    if (i == 0 || !AreLayers(solid, scene.SolidOf(subcell.items[i - 1]))) {
      load += solid.IsRound()     ? kLoadOfRound
              : solid.IsSurface() ? kLoadOfTriangle
                                  : kLoadOfTwoPlanes * Max(1, solid.planeCount / 2);
    }
  }
  const bool isCrowded = load > kMaxLoad && subcell.futileSplits < kMaxFutileSplits;
  subcell.splits = isCrowded || (load >= 2 * kLoadOfRound && HasSkewRounds(scene, cell, subcell)) ? 1 : 0;
}

Buffer<Subcell> StartSubcells(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                              Span<const Index> chosen) {
  const Span<const MixedCell> mixed = cells.mixed.Read();
  const ListsView<Index> items = cells.items.Read();
  return Tabulate<Subcell>(
      "start subcells", chosen.Count(), GYRE_LAMBDA(Index slot) {
        const Index i = chosen[slot];
        const Cell cell = mesh.CellAt(mixed[i].cell);
        Subcell subcell{{Box::Around({}, kInfinity), {}}, {}, items[i], i, 0, items[i].Count(), 0};
        for (int k = 0; k < cell.CornerCount(); ++k) {
          subcell.bounds += Box::Around(mesh.Position(cell[k]) - mixed[i].origin);
        }
        DecideSplit(mesh, scene, mixed[i], subcell);
        return subcell;
      });
}

/// For each half, the parent's items that cross its bounds on its side of the cut. A half may have any
/// number, so each item gets a thread.
Lists<Index> ListCrossing(const SceneView& scene, Span<const MixedCell> mixed, Span<const Subcell> subcells,
                          Span<const Plane> cuts) {
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "count shapes in subcells", subcells.Count(),
      GYRE_LAMBDA(Index i) { return subcells[i].items.Count(); }, total);
  const Span<const Index> starts = startBuffer.Read();
  const Buffer<Index> keptBuffer = Tabulate<Index>(
      "test shapes in subcells", total, GYRE_LAMBDA(Index pair) {
        const Index& start = LastAtOrBefore(starts, pair, [](Index each) { return each; });
        const auto half = &start - starts.Data();
        const Subcell& subcell = subcells[half];
        const Vec3& origin = mixed[subcell.mixed].origin;
        const Index item = subcell.items[pair - start];
        const Plane cut = half % 2 == 0 ? cuts[half / 2] : cuts[half / 2].Flipped();
        const bool isCut = SquaredNorm(cut.normal) > 0;
        if (!IsFinite(subcell.bounds.low) || (isCut && !ReachesInside(scene, item, origin, cut))) {
          return kNone;
        }
        // What lies wholly on this side is as near to the half as it was to the parent.
        if (isCut && !ReachesInside(scene, item, origin, cut.Flipped())) {
          return item;
        }
        Vec3 corners[8];
        const bool crosses =
            scene.Crosses(item, ConvexHull::Of(origin, subcell.bounds, corners)) &&
            (subcell.region.cuts.Empty() || ReachesInside(scene, item, origin, subcell.region));
        return crosses ? item : kNone;
      });
  const ListsView<Index> kept{starts, keptBuffer.Read()};
  return Expand<Index>(
      "list shapes in subcells", subcells.Count(), GYRE_LAMBDA(Index i, Emit<Index> & emit) {
        for (const Index item : kept[i]) {
          if (item != kNone) {
            emit(item);
          }
        }
      });
}

GYRE_FN int LongestAxisOf(const Box& box) {
  const Vec3 sides = box.high - box.low;
  return sides[0] >= Max(sides[1], sides[2]) ? 0 : (sides[1] >= sides[2] ? 1 : 2);
}

GYRE_FN Plane BisectorOf(const Box& box) {
  const int axis = LongestAxisOf(box);
  Plane plane{{}, box.low[axis] + kSplitAt * (box.high[axis] - box.low[axis])};
  plane.normal[axis] = 1;
  return plane;
}

/// The region on one side of the cut, or of the bisector if the cut's normal is zero. `room` receives the
/// parent's cuts and the new one.
GYRE_FN CellRegion HalfOf(const Subcell& parent, const Plane& cut, bool isFirst, Span<Plane> room) {
  constexpr double kMargin = 0.01;
  CellRegion half{parent.region.box, {}};
  if (SquaredNorm(cut.normal) == 0) {
    (isFirst ? half.box.high : half.box.low)[LongestAxisOf(parent.bounds)] = BisectorOf(parent.bounds).offset;
  }
  if (room.Empty()) {
    return half;
  }
  for (Index k = 0; k < room.Count(); ++k) {
    room[k] = k < parent.region.cuts.Count() ? parent.region.cuts[k] : (isFirst ? cut : cut.Flipped());
  }
  const double margin = kMargin * MaxAbs(parent.bounds.high - parent.bounds.low);
  for (int axis = 0; axis < 3; ++axis) {
    half.box.low[axis] = Max(half.box.low[axis], parent.bounds.low[axis] - margin);
    half.box.high[axis] = Min(half.box.high[axis], parent.bounds.high[axis] + margin);
  }
  half.cuts = PruneCuts(half.box, room);
  return half;
}

/// Returns two halves for each parent. They point into `lists`.
Buffer<Subcell> Bisect(const MeshView& mesh, const SceneView& scene, Span<const MixedCell> mixed,
                       Span<const Subcell> parents, SubcellLists& lists) {
  Buffer<Subcell> buffer(CheckedIndex(2.0 * parents.Count(), "boxes in mixed cells"));
  const Span<Subcell> halves = buffer.Write();
  Buffer<Plane> cutBuffer(parents.Size());
  const Span<Plane> cuts = cutBuffer.Write();
  ForEachDivergent(
      "choose cuts", parents.Count(), kCostOfCell / 8, GYRE_LAMBDA(Index i) {
        const Subcell& subcell = parents[i];
        cuts[i] = subcell.region.cuts.Count() < CellRegion::kMaxCuts
                      ? CutAlongSlivers(scene, subcell.items, mixed[subcell.mixed].origin,
                                        MaxAbs(subcell.bounds.high - subcell.bounds.low),
                                        BisectorOf(subcell.bounds))
                      : Plane{};
      });
  const auto cutsOf = GYRE_LAMBDA(Index i) {
    return parents[i / 2].region.cuts.Count() + (SquaredNorm(cuts[i / 2].normal) > 0 ? 1 : 0);
  };
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts("count cuts", halves.Count(), cutsOf, total);
  const Span<const Index> starts = startBuffer.Read();
  lists.cuts = Buffer<Plane>(total);
  const Span<Plane> room = lists.cuts.Write();
  ForEachDivergent(
      "bisect subcells", halves.Count(), kCostOfCell / 8, GYRE_LAMBDA(Index i) {
        Subcell half = parents[i / 2];
        half.region = HalfOf(half, cuts[i / 2], i % 2 == 0, room.Slice(starts[i], starts[i + 1] - starts[i]));
        half.bounds = BoundsInRegion(mesh, mixed[half.mixed], half.region);
        halves[i] = half;
      });
  lists.items = ListCrossing(scene, mixed, halves, cuts);
  const ListsView<Index> items = lists.items.Read();
  ForEach(
      "weigh subcells", halves.Count(), GYRE_LAMBDA(Index i) {
        Subcell& half = halves[i];
        const auto keepsMost = [&](Index which, Index of) { return items[which].Count() > 0.9 * of; };
        half.futileSplits += keepsMost(i, half.items.Count()) && keepsMost(i ^ 1, half.items.Count()) ? 1 : 0;
        half.items = items[i];
        if (!keepsMost(i, half.earlierItems)) {
          half.futileSplits = 0;
          half.earlierItems = half.items.Count();
        }
        DecideSplit(mesh, scene, mixed[half.mixed], half);
      });
  return buffer;
}

Buffer<Subcell> KeepSubcells(Span<const Subcell> subcells, Index splits) {
  return KeepIf(
      "select subcells", subcells, GYRE_LAMBDA(const Subcell& subcell) { return subcell.splits == splits; });
}

void ClipSubcells(const MeshView& mesh, const SceneView& scene, Span<const MixedCell> mixed,
                  Span<const Subcell> given, MomentSums sums, Span<Index> isInexact) {
  // The busiest go first, and the threads of a warp get equal work.
  constexpr int kKeyBits = 6;
  const auto idlenessOf = GYRE_LAMBDA(const Subcell& subcell) {
    return static_cast<std::uint64_t>(Max((1 << kKeyBits) - 1 - subcell.items.Count(), 0));
  };
  const Buffer<Subcell> sorted = kOnGpu ? SortBy(given, kKeyBits, idlenessOf).items : Buffer<Subcell>();
  const Span<const Subcell> subcells = kOnGpu ? sorted.Read() : given;
  ForEachLong(
      "clip mixed cells", subcells.Count(), 8 * kCostOfCell, GYRE_LAMBDA(Index i) {
        const Subcell subcell = subcells[i];
        const MixedCell& cell = mixed[subcell.mixed];
        BspClipper clipper(scene, cell, subcell.mixed, subcell.items, sums);
        if (!clipper.Run(CellParts(mesh, mesh.CellAt(cell.cell), cell.origin, false), subcell.region) ||
            (subcell.splits != 0 && HasSkewRounds(scene, cell, subcell))) {
          AtomicStore(isInexact[subcell.mixed], 1);
        }
      });
}

} // namespace

Index IntegrateExactly(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                       MomentSums sums) {
  // Subcells of all depths run together: a GPU would wait as long for a few as for this many.
  constexpr std::size_t kWorthRunning = kOnGpu ? 1 << 18 : 1;
  const Span<const MixedCell> mixed = cells.mixed.Read();
  Buffer<Index> inexactBuffer = Buffer<Index>::Zeros(mixed.Size());
  const Span<Index> isInexact = inexactBuffer.Write();
  // This is far more than shapes need that are disjoint or meet along curves.
  const std::size_t maxParents = std::max<std::size_t>(1 << 22, cells.items.items.Size());
  std::vector<SubcellLists> heldLists;
  Buffer<Subcell> ready;
  Buffer<Subcell> subcells =
      StartSubcells(mesh, scene, cells, IntegrateByPrisms(mesh, scene, cells, sums).Read());
  while (!subcells.Empty()) {
    ready = Concatenate(ready.Read(), KeepSubcells(subcells.Read(), 0).Read());
    Buffer<Subcell> parents = KeepSubcells(subcells.Read(), 1);
    if (parents.Size() > maxParents) {
      ready = Concatenate(ready.Read(), std::exchange(parents, {}).Read());
    }
    SubcellLists lists;
    subcells = Bisect(mesh, scene, mixed, parents.Read(), lists);
    if (subcells.Empty() || ready.Size() >= kWorthRunning) {
      ClipSubcells(mesh, scene, mixed, ready.Read(), sums, isInexact);
      ready = {};
      heldLists.clear();
    }
    heldLists.push_back(std::move(lists));
  }
  return CountIf(
      "count inexact cells", mixed.Count(), GYRE_LAMBDA(Index i) { return isInexact[i] != 0; });
}

} // namespace gyre::GYRE_BACKEND
