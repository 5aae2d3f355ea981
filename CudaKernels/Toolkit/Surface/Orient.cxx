#include "Toolkit/Surface/Orient.h"

#include "Core/Exec/Primitives/DisjointSets.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The orientation double cover, whose members 2 t and 2 t + 1 are the front and the back of a triangle.
struct DoubleCover {
  Span<const Corners> triangles;
  Span<const Index> mates;
  TriangleOwners owners;

  /// 1 where the front of a half-edge's triangle goes on into the back of its mate's.
  GYRE_FN int TwistAt(Index halfEdge) const {
    return triangles[halfEdge / 3][halfEdge % 3] == triangles[mates[halfEdge] / 3][mates[halfEdge] % 3] ? 1
                                                                                                        : 0;
  }
};

/// The label of each member of the cover: the lowest that it is connected to on any rank.
Buffer<std::uint64_t> LabelAcrossRanks(const DoubleCover& cover, Span<const Index> roots) {
  const auto list = GYRE_LAMBDA(Index halfEdge, Emit<Joint> & emit) {
    const Index mate = cover.mates[halfEdge];
    if (mate == kNone || !cover.owners.Owns(halfEdge / 3) || cover.owners.Owns(mate / 3)) {
      return;
    }
    const Address name = cover.owners.OfHalfEdge(Min(halfEdge, mate));
    for (int side = 0; side < 2; ++side) {
      emit({std::uint64_t{2} * name.id + side, name.rank,
            roots[halfEdge / 3 * 2 + (mate < halfEdge ? side ^ cover.TwistAt(halfEdge) : side)]});
    }
  };
  return SpreadSets(Download(Expand<Joint>("list joints of orientations", cover.mates.Count(), list).items))
      .Labels(roots.Count());
}

/// Reverses the triangles that disagree with the first of their component, and returns 1 for each of them. It
/// runs union-find on the double cover, since a flood fill would be serial.
Buffer<std::uint8_t> OrientConsistently(Span<const Vec3> points, Span<Corners> triangles,
                                        const SurfaceShare& share) {
  const Buffer<Index> mates = PairHalfEdges(points, triangles);
  const DoubleCover cover{triangles, mates.Read(), share.Owners()};
  const auto joinFaces = GYRE_LAMBDA(Index halfEdge, const DisjointSets& sets) {
    const Index mate = cover.mates[halfEdge];
    if (mate > halfEdge && cover.owners.Owns(halfEdge / 3) && cover.owners.Owns(mate / 3)) {
      sets.Join(halfEdge / 3 * 2, mate / 3 * 2 + cover.TwistAt(halfEdge));
      sets.Join(halfEdge / 3 * 2 + 1, mate / 3 * 2 + 1 - cover.TwistAt(halfEdge));
    }
  };
  const Buffer<Index> rootBuffer =
      ConnectedRoots("join orientations", 2 * triangles.Count(), mates.Count(), joinFaces);
  const Span<const Index> roots = rootBuffer.Read();
  const Buffer<std::uint64_t> labelBuffer =
      share.IsSpread() ? LabelAcrossRanks(cover, roots) : Buffer<std::uint64_t>();
  const Span<const std::uint64_t> labels = labelBuffer.Read();
  Buffer<std::uint8_t> result = share.TabulateOnOwners<std::uint8_t>(
      "compare orientations", triangles.Count(), GYRE_LAMBDA(Index t) {
        const Index front = 2 * t;
        return labels.Empty() ? roots[front] > roots[front + 1]
                              : labels[roots[front]] > labels[roots[front + 1]];
      });
  const Span<const std::uint8_t> flips = result.Read();
  ForEach(
      "orient triangles", triangles.Count(), GYRE_LAMBDA(Index t) {
        if (flips[t] != 0) {
          Swap(triangles[t][1], triangles[t][2]);
        }
      });
  return result;
}

/// A triangle's vote is positive if it favours its component's present orientation. It is a signed volume in
/// a closed component, and a signed area in an open one.
struct OrientationVotes {
  TriangleMeshView mesh;
  ComponentsView components;
  TriangleOwners owners;
  Span<const std::uint8_t> wasFlipped;
  /// At each root, the point from which volumes are measured.
  Span<const Vec3> origins;

  GYRE_FN Index ComponentOf(Index t) const { return components.roots[mesh.From(3 * t)]; }

  GYRE_FN double VoteOf(Index t) const {
    const Triangle triangle = mesh.TriangleAt(3 * t);
    const Index root = ComponentOf(t);
    const double vote = components.IsClosedAt(root)
                            ? Dot(NormalOf(triangle), triangle[0] - origins[root])
                            : Norm(NormalOf(triangle)) * (wasFlipped[t] != 0 ? -1 : 1);
    return std::isfinite(vote) && owners.Owns(t) ? vote : 0;
  }
};

/// 1 for each triangle whose component's votes sum below zero. They are summed in fixed point, scaled by the
/// component's largest, so that the order does not matter.
Buffer<std::uint8_t> CountVotes(const OrientationVotes& votes, const SurfaceShare& share,
                                const SpreadSets& spread) {
  constexpr Index kRun = 32;
  constexpr int kAboveAllExponents = 4096;
  const Index triangleCount = votes.mesh.TriangleCount();
  Buffer<Word> scaleBuffer = Buffer<Word>::AllBitsSet(votes.mesh.PointCount());
  Buffer<Word> sumBuffer = Buffer<Word>::Zeros(votes.mesh.PointCount());
  const Span<Word> scales = scaleBuffer.Write();
  const Span<Word> sums = sumBuffer.Write();
  ForEach(
      "scale votes", triangleCount, GYRE_LAMBDA(Index t) {
        if (const double vote = votes.VoteOf(t); vote != 0) {
          AtomicMin<Word>(scales[votes.ComponentOf(t)], kAboveAllExponents - std::ilogb(vote));
        }
      });
  spread.Complete(scales, Minimum());
  ForEach(
      "count votes", static_cast<Index>(DivideRoundingUp(triangleCount, kRun)), GYRE_LAMBDA(Index run) {
        const Index end = Min(triangleCount, (run + 1) * kRun);
        std::int64_t sum = 0;
        for (Index t = run * kRun; t < end; ++t) {
          const Index component = votes.ComponentOf(t);
          if (const double vote = votes.VoteOf(t); vote != 0) {
            sum += static_cast<std::int64_t>(
                std::ldexp(vote, 30 + static_cast<int>(scales[component]) - kAboveAllExponents));
          }
          if (t + 1 == end || votes.ComponentOf(t + 1) != component) {
            AtomicAdd(sums[component], static_cast<Word>(sum));
            sum = 0;
          }
        }
      });
  spread.Complete(sums, Plus());
  return share.TabulateOnOwners<std::uint8_t>(
      "read votes", triangleCount,
      GYRE_LAMBDA(Index t) { return static_cast<std::int64_t>(sums[votes.ComponentOf(t)]) < 0; });
}

} // namespace

ConnectedMesh ConnectOutward(Span<const Vec3> points, Span<Corners> triangles, const SurfaceShare& share) {
  const Buffer<std::uint8_t> wasFlipped = OrientConsistently(points, triangles, share);
  ConnectedMesh connected = Connect(points, triangles);
  const TriangleMeshView mesh = connected.mesh.View();
  Components components(mesh, share.Owners());
  const SpreadSets spread = share.JoinAtPoints(mesh, components.roots.Read());
  spread.Complete(components.isOpen.Write(), Maximum());
  Buffer<Vec3> origins = share.IsSpread() ? Copy<Vec3>(mesh.points) : Buffer<Vec3>();
  spread.Complete(origins.Write(), [](const Vec3& first, const Vec3& /*second*/) { return first; });
  const OrientationVotes votes{mesh, ComponentsView(components), share.Owners(), wasFlipped.Read(),
                               (share.IsSpread() ? origins : connected.mesh.points).Read()};
  ReverseTriangles(mesh, CountVotes(votes, share, spread).Read());
  return connected;
}

} // namespace gyre::GYRE_BACKEND
