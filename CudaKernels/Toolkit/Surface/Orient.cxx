#include "Toolkit/Surface/Orient.h"

#include "Core/Exec/Primitives/DisjointSets.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Reverses the triangles that disagree with the first of their component, and returns 1 for each of them. It
/// runs union-find on the orientation double cover, since a flood fill would be serial.
Buffer<std::uint8_t> OrientConsistently(Span<const Vec3> points, Span<Corners> triangles) {
  const Buffer<Index> mateBuffer = PairHalfEdges(points, triangles);
  const Span<const Index> mates = mateBuffer.Read();
  // Members 2 t and 2 t + 1 are the front and the back of a triangle.
  const auto joinFaces = GYRE_LAMBDA(Index halfEdge, const DisjointSets& sets) {
    const Index mate = mates[halfEdge];
    if (mate > halfEdge) {
      const int disagrees = triangles[halfEdge / 3][halfEdge % 3] == triangles[mate / 3][mate % 3] ? 1 : 0;
      sets.Join(halfEdge / 3 * 2, mate / 3 * 2 + disagrees);
      sets.Join(halfEdge / 3 * 2 + 1, mate / 3 * 2 + 1 - disagrees);
    }
  };
  const Buffer<Index> rootBuffer =
      ConnectedRoots("join orientations", 2 * triangles.Count(), mates.Count(), joinFaces);
  const Span<const Index> roots = rootBuffer.Read();
  return Tabulate<std::uint8_t>(
      "orient triangles", triangles.Count(), GYRE_LAMBDA(Index t) {
        const Index front = 2 * t;
        const bool flips = roots[front] > roots[front + 1];
        if (flips) {
          Swap(triangles[t][1], triangles[t][2]);
        }
        return flips;
      });
}

/// A triangle's vote is positive if it favours its component's present orientation. It is a signed volume in
/// a closed component, and a signed area in an open one.
struct OrientationVotes {
  TriangleMeshView mesh;
  ComponentsView components;
  Span<const std::uint8_t> wasFlipped;

  GYRE_FN Index ComponentOf(Index t) const { return components.roots[mesh.From(3 * t)]; }

  GYRE_FN double VoteOf(Index t) const {
    const Triangle triangle = mesh.TriangleAt(3 * t);
    const Index root = ComponentOf(t);
    const double vote = components.IsClosedAt(root)
                            ? Dot(NormalOf(triangle), triangle[0] - mesh.points[root])
                            : Norm(NormalOf(triangle)) * (wasFlipped[t] != 0 ? -1 : 1);
    return std::isfinite(vote) ? vote : 0;
  }
};

/// 1 at the root of each component whose votes sum below zero. They are summed in fixed point, scaled by the
/// component's largest, so that the order does not matter.
Buffer<std::uint8_t> CountVotes(const OrientationVotes& votes) {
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
  return Tabulate<std::uint8_t>(
      "read votes", sums.Count(), GYRE_LAMBDA(Index p) { return static_cast<std::int64_t>(sums[p]) < 0; });
}

} // namespace

ConnectedMesh ConnectOutward(Span<const Vec3> points, Span<Corners> triangles) {
  const Buffer<std::uint8_t> wasFlipped = OrientConsistently(points, triangles);
  ConnectedMesh connected = Connect(points, triangles);
  const TriangleMeshView mesh = connected.mesh.View();
  const Components components(mesh);
  ReverseOrientation(mesh, components,
                     CountVotes({mesh, ComponentsView(components), wasFlipped.Read()}).Read());
  return connected;
}

} // namespace gyre::GYRE_BACKEND
