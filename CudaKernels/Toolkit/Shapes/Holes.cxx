#include "Toolkit/Shapes/Holes.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Toolkit/Spatial/HostBvh.h"

#include <map>
#include <numeric>

namespace gyre::on_cpu {
namespace {

class HoleFiller {
public:
  HoleFiller(const std::vector<Vec3>& points, Index patchCount) : points_(points) {
    caps_.shellOfPatch.resize(patchCount);
    std::iota(caps_.shellOfPatch.begin(), caps_.shellOfPatch.end(), 0);
  }

  Caps Close(const std::vector<OpenEdge>& openEdges) && {
    double reach = kInfinity;
    for (const OpenEdge& edge : openEdges) {
      for (const Index end : {edge.from, edge.to}) {
        Shells().Join(edge.patch,
                      boundary_.try_emplace(end, BoundaryPoint{edge.patch, {}}).first->second.patch);
      }
      AddEdges(edge.from, edge.to, 1);
      reach = std::min(reach, Norm(points_[edge.to] - points_[edge.from]) / 2);
    }
    // The points that a round leaves are at least `reach` apart, so the next finds only a few pairs at each.
    for (reach = std::max(reach, std::numeric_limits<double>::min()); !boundary_.empty() && reach < kInfinity;
         reach *= 2) {
      for (const auto& [distance, removed, kept] : PairsWithin(reach)) {
        Merge(removed, kept);
      }
    }
    for (Index& shell : caps_.shellOfPatch) {
      shell = Shells().Root(shell);
    }
    return std::move(caps_);
  }

private:
  struct BoundaryPoint {
    Index patch;
    /// For each neighbour, the number of edges to it minus the number from it; never 0.
    std::map<Index, int> edges;
  };

  DisjointSets Shells() { return {{caps_.shellOfPatch.data(), caps_.shellOfPatch.size()}}; }

  void AddEdges(Index from, Index to, int count) {
    for (int side = 0; side < 2; ++side, count = -count, std::swap(from, to)) {
      std::map<Index, int>& edges = boundary_[from].edges;
      if ((edges[to] += count) == 0) {
        edges.erase(to);
      }
    }
  }

  /// Returns the pairs nearest first, and drops the points that are no longer on the boundary.
  std::vector<std::tuple<double, Index, Index>> PairsWithin(double reach) {
    std::vector<Index> ids;
    std::vector<Box> boxes;
    for (auto point = boundary_.begin(); point != boundary_.end();) {
      if (!point->second.edges.empty()) {
        ids.push_back(point->first);
        boxes.push_back(Box::Around(points_[point->first], reach / 2));
      }
      point = point->second.edges.empty() ? boundary_.erase(point) : std::next(point);
    }
    std::vector<std::tuple<double, Index, Index>> pairs;
    ForEachOverlap(boxes, [&](Index i, Index j) {
      if (const double distance = Norm(points_[ids[i]] - points_[ids[j]]); distance <= reach) {
        pairs.emplace_back(distance, ids[i], ids[j]);
      }
    });
    std::sort(pairs.begin(), pairs.end());
    return pairs;
  }

  void Merge(Index removed, Index kept) {
    const BoundaryPoint point = boundary_[removed];
    if (point.edges.empty() || boundary_[kept].edges.empty()) {
      return;
    }
    Shells().Join(point.patch, boundary_[kept].patch);
    for (const auto& [other, count] : point.edges) {
      AddEdges(removed, other, -count);
      if (other != kept) {
        AddEdges(kept, other, count);
        caps_.triangles.insert(caps_.triangles.end(), std::abs(count),
                               count > 0 ? TriangleIds{other, removed, kept}
                                         : TriangleIds{removed, other, kept});
      }
    }
    caps_.patches.resize(caps_.triangles.size(), point.patch);
  }

  const std::vector<Vec3>& points_;
  std::map<Index, BoundaryPoint> boundary_;
  Caps caps_;
};

} // namespace

Caps CapHoles(const std::vector<Vec3>& points, const std::vector<OpenEdge>& openEdges, Index patchCount) {
  return HoleFiller(points, patchCount).Close(openEdges);
}

} // namespace gyre::on_cpu
