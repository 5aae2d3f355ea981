#include "Toolkit/Isosurface/VertexNormals.h"

#include "Toolkit/Isosurface/EarClipping.h"

#include <array>
#include <map>

namespace gyre::GYRE_BACKEND {
namespace {

/// One rank's share of the normal at a vertex that others may have too.
struct SharedNormal {
  /// The names of the edge's ends, and the level.
  std::uint64_t name[3];
  Vec3 sum;
  std::int64_t vertex;
};

/// The shares of a vertex meet on one rank, which adds them up and sends them back.
std::vector<std::vector<SharedNormal>> AddUpShares(const std::vector<SharedNormal>& own) {
  std::vector<std::vector<SharedNormal>> shares(Ranks().Size());
  for (const SharedNormal& share : own) {
    shares[Address::OfKey(share.name[0]).rank].push_back(share);
  }
  shares = Ranks().Exchange(std::move(shares));
  std::map<std::array<std::uint64_t, 3>, Vec3> sums;
  for (const bool isAdding : {true, false}) {
    for (std::vector<SharedNormal>& ofRank : shares) {
      for (SharedNormal& share : ofRank) {
        Vec3& sum = sums[{share.name[0], share.name[1], share.name[2]}];
        share.sum = isAdding ? sum += share.sum : sum;
      }
    }
  }
  return Ranks().Exchange(std::move(shares));
}

void SumOverRanks(const ConformingView& nodes, Span<const Loop> loops, const WeldedLoops& welded,
                  Span<Vec3> sums) {
  const Span<const EdgeVertex> vertices = welded.vertices.Read();
  const ListsView<Index> around = welded.loopsOfVertex.Read();
  const auto produce = GYRE_LAMBDA(Index v, Emit<SharedNormal> & emit) {
    const Crossing edge = vertices[v].edge;
    if (nodes.MayBeOnOtherRanks(edge.above) && nodes.MayBeOnOtherRanks(edge.below)) {
      emit({{nodes.NameOf(edge.above), nodes.NameOf(edge.below),
             static_cast<std::uint64_t>(loops[around[v][0]].level)},
            sums[v],
            v});
    }
  };
  const Buffer<SharedNormal> totalBuffer = UploadJoined(
      AddUpShares(Download(Expand<SharedNormal>("list shared normals", vertices.Count(), produce).items)));
  const Span<const SharedNormal> totals = totalBuffer.Read();
  ForEach(
      "take shared normals", totals.Count(),
      GYRE_LAMBDA(Index i) { sums[totals[i].vertex] = totals[i].sum; });
}

template <class Point>
Buffer<Vec3> MeasureLoops(ListsView<Index> ids, Span<const Point> positions, double unit) {
  const double unitOfArea = unit * unit;
  return Tabulate<Vec3>(
      "measure loops", ids.offsets.Count() - 1, GYRE_LAMBDA(Index i) {
        return Converted<double>(SpatialPolygon<Point>{ids[i], positions}.Normal()) * unitOfArea;
      });
}

} // namespace

Buffer<Vec3> FindVertexNormals(const ConformingView& nodes, Span<const Loop> loops,
                               const WeldedLoops& welded) {
  const ListsView<Index> ids = welded.verticesOfLoop.Read();
  const Span<const Vec3> positions = welded.positions.Read();
  const Buffer<Vec3> areaBuffer = welded.splitPositions.Empty()
                                      ? MeasureLoops(ids, positions, 1)
                                      : MeasureLoops(ids, welded.splitPositions.Read(), welded.splitUnit);
  const Span<const Vec3> areas = areaBuffer.Read();
  const ListsView<Index> around = welded.loopsOfVertex.Read();
  const Span<const Index> hubs = welded.loopOfHub.Read();
  Buffer<Vec3> normalBuffer = Tabulate<Vec3>(
      "sum normals", welded.PointCount(), GYRE_LAMBDA(Index v) {
        Vec3 sum{};
        for (const Index loop : v < positions.Count() ? around[v] : hubs.Slice(v - positions.Count(), 1)) {
          sum += areas[loop];
        }
        return sum;
      });
  const Span<Vec3> normals = normalBuffer.Write();
  if (Ranks().Size() > 1) {
    SumOverRanks(nodes, loops, welded, normals);
  }
  ForEach(
      "scale normals", normals.Count(), GYRE_LAMBDA(Index v) {
        // Where the level touches a ridge, the loops on its two sides cancel.
        const bool cancels = v < positions.Count() && MaxAbs(normals[v]) == 0;
        normals[v] = Normalized(cancels ? areas[around[v][0]] : normals[v]);
      });
  return normalBuffer;
}

} // namespace gyre::GYRE_BACKEND
