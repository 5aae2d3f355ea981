#include "Analysis/VolumeFractions/Classify.h"

#include "Analysis/VolumeFractions/CellHull.h"
#include "Core/Exec/Primitives/SortList.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Consecutive cells are mostly near each other, so one test of their common box settles most groups.
constexpr Index kGroupSize = 32;
constexpr int kCost = 16;

struct Coverage {
  Index background;
  bool isMixed;
};

GYRE_COLD_FN Coverage CoverageOf(const SceneView& scene, const ConvexHull& hull) {
  const Vec3 point = hull.InnerPoint();
  Index lastCrossing = kNone;
  const Index background = scene.LastCovering(hull.Bounds(), kNone, [&](Index s) {
    const Solid& solid = scene.solids[s];
    if (scene.FindItemNear(solid, hull.Bounds(), [&](Index item) { return scene.Crosses(item, hull); })) {
      lastCrossing = Max(lastCrossing, s);
      return false;
    }
    return scene.Fills(solid, point);
  });
  return {background, lastCrossing > background};
}

/// For each group of cells, its only material, or kNone.
Buffer<Index> ClassifyGroups(const MeshView& mesh, const SceneView& scene) {
  Buffer<Index> buffer(DivideRoundingUp(mesh.cellCount, kGroupSize));
  const Span<Index> materials = buffer.Write();
  const auto classify = GYRE_LAMBDA(Index group) {
    const Index first = group * kGroupSize;
    Box box;
    Vec3 sum{};
    for (Index c = first; c - first < kGroupSize && c < mesh.cellCount; ++c) {
      const Cell cell = mesh.CellAt(c);
      for (int k = mesh.IsMesh(c) ? cell.CornerCount() : 0; k > 0; --k) {
        const Vec3 position = mesh.Position(cell[k - 1]);
        box += {position, position};
        sum += position;
      }
    }
    materials[group] = kNone;
    if (IsFinite(sum + box.low)) {
      Vec3 corners[8];
      const Coverage coverage =
          CoverageOf(scene, ConvexHull::Of(box.low, {Vec3{}, box.high - box.low}, corners));
      materials[group] = coverage.isMixed ? kNone : scene.MaterialOf(coverage.background);
    }
  };
  ForEachLong("classify groups of cells", buffer.Count(), kCost * 4, classify);
  return buffer;
}

Buffer<Index> ClassifyCells(const MeshView& mesh, CellMeasuresView measures, const SceneView& scene) {
  const Buffer<Index> groupBuffer = ClassifyGroups(mesh, scene);
  const Span<const Index> groups = groupBuffer.Read();
  const auto classify = GYRE_LAMBDA(Index c) {
    if (!mesh.IsMesh(c)) {
      return content::kNotMesh;
    }
    if (groups[c / kGroupSize] != kNone) {
      return groups[c / kGroupSize];
    }
    CellHull cell(mesh, c);
    if (!IsFinite(cell.origin)) {
      return content::kNotFinite;
    }
    const Coverage coverage = CoverageOf(scene, cell.Get());
    if (!coverage.isMixed) {
      return scene.MaterialOf(coverage.background);
    }
    return measures.Of(mesh, c).size > 0 ? content::kFirstMixed
                                         : scene.MaterialAt(cell.origin, coverage.background);
  };
  return Tabulate<Index>("classify cells", mesh.cellCount, classify);
}

Lists<Index> ListCrossingItems(const MeshView& mesh, const SceneView& scene, Span<const MixedCell> mixed) {
  Lists<Index> shares = Expand<Index, kCost * 4>(
      "list crossing shapes", CheckedIndex(1.0 * kSharesOfLeaf * mixed.Count(), "mixed cells"),
      GYRE_LAMBDA(Index i, Emit<Index> & emit) {
        CellHull cell(mesh, mixed[i / kSharesOfLeaf].cell);
        const ConvexHull hull = cell.Get();
        scene.ForEachSolidNear(hull.Bounds(), mixed[i / kSharesOfLeaf].background, [&](Index s) {
          scene.ForEachItemNear(scene.solids[s], hull.Bounds(), i, [&](Index item) {
            if (scene.Crosses(item, hull)) {
              emit(item);
            }
          });
        });
      });
  const Span<const Index> starts = shares.offsets.Read();
  const Span<Index> items = shares.items.Write();
  const auto sort = GYRE_LAMBDA(Index i) {
    const Index share = kSharesOfLeaf * i;
    const Index first = starts[share];
    SortList(items.Slice(first, i < mixed.Count() ? starts[share + kSharesOfLeaf] - first : 0));
    return first;
  };
  return {Tabulate<Index>("sort crossing shapes", mixed.Count() + 1, sort), std::move(shares.items)};
}

} // namespace

Classification Classify(const MeshView& mesh, CellMeasuresView measures, const SceneView& scene) {
  Classification result;
  result.contents = ClassifyCells(mesh, measures, scene);
  const Span<Index> contents = result.contents.Write();
  const Buffer<Index> cellBuffer = Select(
      "list mixed cells", mesh.cellCount,
      GYRE_LAMBDA(Index c) { return contents[c] == content::kFirstMixed; });
  const Span<const Index> cells = cellBuffer.Read();
  result.mixed = Tabulate<MixedCell>(
      "describe mixed cells", cells.Count(), GYRE_LAMBDA(Index i) {
        const Index c = cells[i];
        contents[c] = content::Mixed(i);
        CellHull cell(mesh, c);
        const ConvexHull hull = cell.Get();
        const double extent = MaxAbs(hull.LocalBounds().high - hull.LocalBounds().low);
        return MixedCell{cell.origin,
                         hull.LocalInnerPoint(),
                         measures.Of(mesh, c).size,
                         extent,
                         c,
                         CoverageOf(scene, hull).background};
      });
  result.items = ListCrossingItems(mesh, scene, result.mixed.Read());
  return result;
}

} // namespace gyre::GYRE_BACKEND
