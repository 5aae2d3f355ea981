#include "Toolkit/Surface/Clusters.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kCellsInRadius = 2;

/// A uniform grid, whose cells' keys are consecutive along z.
struct ClusterGrid {
  static constexpr int kBits = 21;
  Vec3 origin;
  double spacing;

  GYRE_FN Tuple<Index, 3> CellAt(const Vec3& point) const {
    constexpr double kLast = (1 << kBits) - 1 - kCellsInRadius;
    Tuple<Index, 3> cell;
    for (int axis = 0; axis < 3; ++axis) {
      cell[axis] =
          static_cast<Index>(Min(kLast, kCellsInRadius + Max(0.0, (point[axis] - origin[axis]) / spacing)));
    }
    return cell;
  }

  GYRE_FN static std::uint64_t KeyOf(std::uint64_t i, std::uint64_t j, std::uint64_t k) {
    return (i << kBits | j) << kBits | k;
  }
  GYRE_FN std::uint64_t KeyAt(const Vec3& point) const {
    const Tuple<Index, 3> cell = CellAt(point);
    return KeyOf(cell[0], cell[1], cell[2]);
  }

  /// The squared distance from a cell to a point, in units of the spacing.
  GYRE_FN double SquaredGap(const Tuple<Index, 3>& cell, const Vec3& point) const {
    Vec3 gap;
    for (int axis = 0; axis < 3; ++axis) {
      const double offset = (point[axis] - origin[axis]) / spacing - (cell[axis] - kCellsInRadius + 0.5);
      gap[axis] = Max(0.0, std::fabs(offset) - 0.5);
    }
    return SquaredNorm(gap);
  }
};

GYRE_FN Index FirstKeyFrom(Span<const std::uint64_t> keys, std::uint64_t key) {
  Index low = 0;
  for (Index high = keys.Count(); low < high;) {
    const Index middle = low + (high - low) / 2;
    low = keys[middle] < key ? middle + 1 : low;
    high = keys[middle] < key ? high : middle;
  }
  return low;
}

/// Sums relative to a nearby origin, to avoid cancellation.
class PatchSum {
public:
  GYRE_FN explicit PatchSum(const Vec3& origin) : origin_(origin) {}

  GYRE_FN void Add(const SurfacePatch& patch) {
    if (patch.area > 0 && std::isfinite(patch.area)) {
      sum_.area += patch.area;
      sum_.centroid += (patch.centroid - origin_) * patch.area;
      sum_.normal += patch.normal * patch.area;
    }
  }

  GYRE_FN SurfacePatch Whole() const {
    return sum_.area > 0
               ? SurfacePatch{sum_.area, origin_ + sum_.centroid / sum_.area, sum_.normal / sum_.area}
               : SurfacePatch{};
  }

private:
  Vec3 origin_;
  SurfacePatch sum_{};
};

} // namespace

Buffer<SurfacePatch> PatchesOfPoints(const TriangleMeshView& mesh) {
  return Tabulate<SurfacePatch>(
      "find barycentric areas", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        PatchSum sum(mesh.points[p]);
        mesh.ForEachSpoke(p, [&](Index halfEdge) {
          const Triangle triangle = mesh.TriangleAt(halfEdge);
          const Vec3 normal = NormalOf(triangle);
          sum.Add({Norm(normal) / 6, (triangle[0] + triangle[1] + triangle[2]) / 3, Normalized(normal)});
        });
        return sum.Whole();
      });
}

Clusters ClusterPoints(const TriangleMeshView& mesh, Span<const SurfacePatch> ofPoints,
                       Span<const Index> components, double radius, Span<const std::uint8_t> isWanted) {
  const double spacing = radius / kCellsInRadius;
  // Shifted off the planes on which the points of regular meshes lie.
  const ClusterGrid grid{BoundsOf(mesh).low - Vec3{0.3183, 0.5772, 0.6931} * spacing, spacing};
  const Buffer<std::uint64_t> cellBuffer = Tabulate<std::uint64_t>(
      "find points' cells", mesh.PointCount(), GYRE_LAMBDA(Index p) { return grid.KeyAt(mesh.points[p]); });
  const Span<const std::uint64_t> cells = cellBuffer.Read();
  const auto join = GYRE_LAMBDA(Index halfEdge, const DisjointSets& sets) {
    if (mesh.twins[halfEdge] < halfEdge && cells[mesh.From(halfEdge)] == cells[mesh.To(halfEdge)]) {
      sets.Join(mesh.From(halfEdge), mesh.To(halfEdge));
    }
  };
  const Buffer<Index> rootBuffer =
      ConnectedRoots("cluster points", mesh.PointCount(), mesh.corners.Count(), join);
  const Span<const Index> roots = rootBuffer.Read();
  const auto isRoot = GYRE_LAMBDA(Index p) {
    return roots[p] == p;
  };
  const auto cellOf = GYRE_LAMBDA(Index p) {
    return cells[p];
  };
  const Sorted<Index> sorted =
      SortBy(Select("list clusters", roots.Count(), isRoot).Read(), 3 * ClusterGrid::kBits, cellOf);
  const Span<const std::uint64_t> keys = sorted.keys.Read();
  const Span<const Index> heads = sorted.items.Read();

  Clusters result;
  result.radius = radius;
  result.ofPoints = Buffer<Index>(roots.Size());
  const Span<Index> clusterOf = result.ofPoints.Write();
  ForEach(
      "number clusters", heads.Count(), GYRE_LAMBDA(Index c) { clusterOf[heads[c]] = c; });
  ForEach(
      "join clusters", roots.Count(), GYRE_LAMBDA(Index p) {
        if (roots[p] != p) {
          clusterOf[p] = clusterOf[roots[p]];
        }
      });
  result.members = GroupByKey(
      "list clusters' points", heads.Count(), roots.Count(),
      GYRE_LAMBDA(Index p, const EmitKey& emit) { emit(clusterOf[p]); });
  const ListsView<Index> members = result.members.Read();
  result.patches = Tabulate<SurfacePatch>(
      "sum clusters", heads.Count(), GYRE_LAMBDA(Index c) {
        PatchSum sum(mesh.points[heads[c]]);
        for (const Index p : members[c]) {
          sum.Add(ofPoints[p]);
        }
        return sum.Whole();
      });
  const Span<const SurfacePatch> patches = result.patches.Read();
  const auto listNearby = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    bool wants = false;
    for (const Index p : members[c]) {
      wants = wants || isWanted[p] != 0;
    }
    constexpr int kAcross = 2 * kCellsInRadius + 1;
    const Tuple<Index, 3> cell = grid.CellAt(mesh.points[heads[c]]);
    for (int column = 0; wants && column < kAcross * kAcross; ++column) {
      const std::uint64_t first =
          ClusterGrid::KeyOf(cell[0] + column / kAcross - kCellsInRadius,
                             cell[1] + column % kAcross - kCellsInRadius, cell[2] - kCellsInRadius);
      for (Index other = FirstKeyFrom(keys, first); other < keys.Count() && keys[other] < first + kAcross;
           ++other) {
        if (components[heads[other]] == components[heads[c]] && patches[other].area > 0 &&
            grid.SquaredGap(cell, patches[other].centroid) < kCellsInRadius * kCellsInRadius) {
          emit(other);
        }
      }
    }
  };
  result.nearby = Expand<Index>("list nearby clusters", heads.Count(), listNearby);
  return result;
}

} // namespace gyre::GYRE_BACKEND
