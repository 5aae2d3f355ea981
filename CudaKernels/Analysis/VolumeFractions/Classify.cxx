#include "Analysis/VolumeFractions/Classify.h"

#include "Core/Exec/Primitives/SortList.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Consecutive cells are mostly near each other, so one test of their common box settles most groups.
constexpr Index kGroupSize = 32;
/// A cell with more corners is represented by its bounding box.
constexpr int kMaxCorners = 32;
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
    if (scene.FindCrossing(solid, hull, [](Index) { return true; })) {
      lastCrossing = Max(lastCrossing, s);
      return false;
    }
    return scene.Fills(solid, point);
  });
  return {background, lastCrossing > background};
}

/// Stores the corners that a cell's ConvexHull points to.
class CellHull {
public:
  GYRE_FN CellHull(const MeshView& mesh, Index c) : roundoff_(mesh.roundoff) {
    const Cell cell = mesh.CellAt(c);
    count_ = cell.CornerCount();
    origin = VertexMean(mesh, cell, count_);
    for (int k = 0; k < count_; ++k) {
      const Vec3 corner = corners_[k % kMaxCorners] = mesh.Position(cell[k]) - origin;
      box_ += {corner, corner};
    }
  }

  GYRE_FN ConvexHull Get() {
    return count_ > kMaxCorners ? ConvexHull::Of(origin, box_, corners_, roundoff_)
                                : ConvexHull(origin, corners_, count_, roundoff_);
  }

  Vec3 origin;

private:
  Vec3 corners_[kMaxCorners];
  Box box_;
  int count_;
  double roundoff_;
};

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
  const Span<const MixedCell> mixed = result.mixed.Read();
  result.items = Expand<Index>(
      "list crossing shapes", mixed.Count(), GYRE_LAMBDA(Index i, Emit<Index> & emit) {
        CellHull cell(mesh, mixed[i].cell);
        const ConvexHull hull = cell.Get();
        scene.ForEachSolidNear(hull.Bounds(), mixed[i].background, [&](Index s) {
          scene.FindCrossing(scene.solids[s], hull, [&](Index item) {
            emit(item);
            return false;
          });
        });
      });
  const Span<const Index> offsets = result.items.offsets.Read();
  const Span<Index> items = result.items.items.Write();
  ForEach(
      "sort crossing shapes", mixed.Count(),
      GYRE_LAMBDA(Index i) { SortList(items.Slice(offsets[i], offsets[i + 1] - offsets[i])); });
  return result;
}

} // namespace gyre::GYRE_BACKEND
