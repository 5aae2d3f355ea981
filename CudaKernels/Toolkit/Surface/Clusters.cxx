#include "Toolkit/Surface/Clusters.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Ranks/SendToRanks.h"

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
  GYRE_FN static Tuple<Index, 3> CellOf(std::uint64_t key) {
    constexpr std::uint64_t kMask = (1 << kBits) - 1;
    return {{static_cast<Index>(key >> 2 * kBits), static_cast<Index>(key >> kBits & kMask),
             static_cast<Index>(key & kMask)}};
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
  GYRE_HOST_FN explicit PatchSum(const Vec3& origin) : origin_(origin) {}

  GYRE_HOST_FN void Add(const SurfacePatch& patch) {
    if (patch.area > 0 && std::isfinite(patch.area)) {
      sum_.area += patch.area;
      sum_.centroid += (patch.centroid - origin_) * patch.area;
      sum_.normal += patch.normal * patch.area;
    }
  }

  GYRE_HOST_FN SurfacePatch Whole() const {
    return sum_.area > 0
               ? SurfacePatch{sum_.area, origin_ + sum_.centroid / sum_.area, sum_.normal / sum_.area}
               : SurfacePatch{};
  }

private:
  Vec3 origin_;
  SurfacePatch sum_{};
};

Buffer<SurfacePatch> PatchesOfPoints(const TriangleMeshView& mesh, const TriangleOwners& owners) {
  return Tabulate<SurfacePatch>(
      "find barycentric areas", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        PatchSum sum(mesh.points[p]);
        mesh.ForEachSpoke(p, [&](Index halfEdge) {
          const Triangle triangle = mesh.TriangleAt(halfEdge);
          const Vec3 normal = NormalOf(triangle);
          sum.Add({Norm(normal) / 6, (triangle[0] + triangle[1] + triangle[2]) / 3, Normalized(normal)});
        });
        return owners.OwnsPoint(mesh, p) ? sum.Whole() : SurfacePatch{};
      });
}

Buffer<std::uint64_t> LabelComponents(const TriangleMeshView& mesh, const SurfaceShare& share) {
  const Components components(mesh, share.Owners());
  const Span<const Index> roots = components.roots.Read();
  Buffer<std::uint64_t> result = share.JoinAtPoints(mesh, roots).Labels(roots.Count());
  const Span<std::uint64_t> labels = result.Write();
  ForEach(
      "label components", roots.Count(), GYRE_LAMBDA(Index p) {
        if (roots[p] != p) {
          labels[p] = labels[roots[p]];
        }
      });
  return result;
}

Box BoundsOfOwnPoints(const TriangleMeshView& mesh, const TriangleOwners& owners) {
  return Reduce(
      "bound own points", mesh.PointCount(), Box(),
      GYRE_LAMBDA(Index p) { return owners.OwnsPoint(mesh, p) ? Box::Around(mesh.points[p]) : Box(); },
      Plus());
}

/// Sets `ofPoints` and `members`, with the parts in the order of their cells.
void FindParts(const TriangleMeshView& mesh, const TriangleOwners& owners, const ClusterGrid& grid,
               Clusters& clusters) {
  const Buffer<std::uint64_t> cellBuffer = Tabulate<std::uint64_t>(
      "find points' cells", mesh.PointCount(), GYRE_LAMBDA(Index p) { return grid.KeyAt(mesh.points[p]); });
  const Span<const std::uint64_t> cells = cellBuffer.Read();
  const auto join = GYRE_LAMBDA(Index halfEdge, const DisjointSets& sets) {
    if (mesh.twins[halfEdge] < halfEdge && owners.Owns(halfEdge / 3) &&
        cells[mesh.From(halfEdge)] == cells[mesh.To(halfEdge)]) {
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
  const Buffer<Index> headBuffer =
      SortBy(Select("list clusters", roots.Count(), isRoot).Read(), 3 * ClusterGrid::kBits, cellOf).items;
  const Span<const Index> heads = headBuffer.Read();
  clusters.ofPoints = Buffer<Index>(roots.Size());
  const Span<Index> partOf = clusters.ofPoints.Write();
  ForEach(
      "number clusters", heads.Count(), GYRE_LAMBDA(Index part) { partOf[heads[part]] = part; });
  // A sort, since GroupByKey() would give each of these long lists to one of a GPU's threads.
  Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "join clusters", roots.Count(),
      GYRE_LAMBDA(Index p) { return roots[p] == p ? partOf[p] : partOf[p] = partOf[roots[p]]; });
  clusters.members.items = SortKeys(keyBuffer, std::max(BitsFor(heads.Size()), 1));
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  clusters.members.offsets = Tabulate<Index>(
      "list clusters' points", heads.Count() + 1,
      GYRE_LAMBDA(Index part) { return FirstKeyFrom(keys, part); });
}

/// A cluster, or this rank's part of one.
struct Cluster {
  SurfacePatch patch;
  std::uint64_t cell;
  std::uint64_t component;
  Address part;
  /// Wide so that there is no padding.
  std::int64_t isWanted;
};

/// It keeps the address of the first part.
Cluster Merged(Cluster first, const Cluster& second) {
  PatchSum sum(first.patch.area > 0 ? first.patch.centroid : second.patch.centroid);
  sum.Add(first.patch);
  sum.Add(second.patch);
  first.patch = sum.Whole();
  first.isWanted |= second.isWanted;
  return first;
}

struct Recipient {
  Box box;
  std::int64_t rank;
};

/// The clusters of all ranks whose centroids lie within `reach` of this rank's points, by cell. Each comes
/// from the rank of its first part.
Buffer<Cluster> ShareClusters(Span<const Cluster> own, const std::vector<Box>& boundsOfRanks, double reach) {
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return own[i].patch.area > 0 ? Box::Around(own[i].patch.centroid, reach) : Box();
  };
  const Box reached = Reduce("bound clusters", own.Count(), Box(), boxOf, Plus());
  std::vector<Recipient> inReach;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    if (boundsOfRanks[rank].Overlaps(reached)) {
      inReach.push_back({boundsOfRanks[rank], rank});
    }
  }
  const Buffer<Recipient> recipientBuffer = Upload(inReach);
  const Span<const Recipient> recipients = recipientBuffer.Read();
  const Index here = Ranks().Rank();
  const auto list = GYRE_LAMBDA(Index i, Emit<Address> & emit) {
    for (const Recipient& recipient : recipients) {
      if (own[i].part.Key() == Address{here, i}.Key() && recipient.box.Overlaps(boxOf(i))) {
        emit({static_cast<Index>(recipient.rank), i});
      }
    }
  };
  const Buffer<Address> routes = Expand<Address>("route clusters", own.Count(), list).items;
  const auto clusterOf = GYRE_LAMBDA(Index i) {
    return own[i];
  };
  const auto cellOf = GYRE_LAMBDA(const Cluster& cluster) {
    return cluster.cell;
  };
  const Buffer<Cluster> arrived = SendAlong<Cluster>("send clusters", routes.Read(), clusterOf);
  return SortBy(arrived.Read(), 3 * ClusterGrid::kBits, cellOf).items;
}

Lists<Index> ListNearby(const ClusterGrid& grid, Span<const Cluster> parts, Span<const Cluster> all) {
  const Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "key clusters", all.Count(), GYRE_LAMBDA(Index c) { return all[c].cell; });
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const auto list = GYRE_LAMBDA(Index part, Emit<Index> & emit) {
    constexpr int kAcross = 2 * kCellsInRadius + 1;
    const Tuple<Index, 3> cell = ClusterGrid::CellOf(parts[part].cell);
    for (int column = 0; parts[part].isWanted != 0 && column < kAcross * kAcross; ++column) {
      const std::uint64_t first =
          ClusterGrid::KeyOf(cell[0] + column / kAcross - kCellsInRadius,
                             cell[1] + column % kAcross - kCellsInRadius, cell[2] - kCellsInRadius);
      for (Index other = FirstKeyFrom(keys, first); other < keys.Count() && keys[other] < first + kAcross;
           ++other) {
        if (all[other].component == parts[part].component && all[other].patch.area > 0 &&
            grid.SquaredGap(cell, all[other].patch.centroid) < kCellsInRadius * kCellsInRadius) {
          emit(other);
        }
      }
    }
  };
  return Expand<Index>("list nearby clusters", parts.Count(), list);
}

} // namespace

ClusterBasis::ClusterBasis(const TriangleMeshView& mesh, const SurfaceShare& share)
    : patches(PatchesOfPoints(mesh, share.Owners())), components(LabelComponents(mesh, share)),
      low(share.Total(BoundsOf(mesh), Plus()).low),
      boundsOfRanks(share.IsSpread() ? Ranks().AllGather(BoundsOfOwnPoints(mesh, share.Owners()))
                                     : std::vector<Box>()) {}

Clusters ClusterPoints(const TriangleMeshView& mesh, const SurfaceShare& share, const ClusterBasis& basis,
                       double radius, Span<const std::uint8_t> isWanted) {
  const double spacing = radius / kCellsInRadius;
  // Shifted off the planes on which the points of regular meshes lie.
  const ClusterGrid grid{basis.low - Vec3{0.3183, 0.5772, 0.6931} * spacing, spacing};
  Clusters result;
  result.radius = radius;
  FindParts(mesh, share.Owners(), grid, result);
  const ListsView<Index> members = result.members.Read();
  const Span<const SurfacePatch> ofPoints = basis.patches.Read();
  const Span<const std::uint64_t> components = basis.components.Read();
  const Index here = Ranks().Rank();
  Buffer<Cluster> parts = Tabulate<Cluster>(
      "sum clusters", members.offsets.Count() - 1, GYRE_LAMBDA(Index part) {
        const Index head = members[part][0];
        PatchSum sum(mesh.points[head]);
        int wants = 0;
        for (const Index p : members[part]) {
          sum.Add(ofPoints[p]);
          wants |= isWanted[p];
        }
        return Cluster{sum.Whole(), grid.KeyAt(mesh.points[head]), components[head], {here, part}, wants};
      });
  result.wholes = share.JoinAtPoints(mesh, result.ofPoints.Read());
  result.wholes.Complete(parts.Write(), Merged);
  const Buffer<Cluster> shared = share.IsSpread()
                                     ? ShareClusters(parts.Read(), basis.boundsOfRanks, radius + spacing)
                                     : Buffer<Cluster>();
  const Span<const Cluster> all = (share.IsSpread() ? shared : parts).Read();
  result.patches = Tabulate<SurfacePatch>(
      "list clusters' patches", all.Count(), GYRE_LAMBDA(Index c) { return all[c].patch; });
  if (share.IsSpread()) {
    const auto partOf = GYRE_LAMBDA(Index c) {
      return all[c].part;
    };
    result.firstParts.emplace(Tabulate<Address>("list first parts", all.Count(), partOf).Read());
  }
  result.nearby = ListNearby(grid, parts.Read(), all);
  return result;
}

} // namespace gyre::GYRE_BACKEND
