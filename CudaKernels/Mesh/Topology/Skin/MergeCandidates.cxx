#include "Mesh/Topology/Skin/MergeCandidates.h"

#include "Mesh/Topology/Skin/Sweep.h"

namespace gyre::GYRE_BACKEND {
namespace {

Box BoundsOf(const MeshView& mesh) {
  return Reduce(
      "bound points", mesh.pointCount, Box(), GYRE_LAMBDA(Index p) { return Box::Around(mesh.Position(p)); },
      Plus());
}

struct TwinMatch {
  Address query;
  Address twin;
  double cost;

  GYRE_HOST_FN bool Beats(const TwinMatch& other) const {
    return cost < other.cost || (cost == other.cost && twin.Key() < other.twin.Key());
  }
};

Buffer<TwinMatch> MatchOnThisRank(Span<const MergeCandidate> queries, Span<const Vec3> targets,
                                  Span<const std::uint8_t> ghostFlags) {
  const Sweep sorted = SweepOver(queries.Empty() ? Span<const Vec3>() : targets);
  const SweepView sweep = sorted.Read();
  const Index rank = Ranks().Rank();
  return Tabulate<TwinMatch>(
      "find twins", queries.Count(), GYRE_LAMBDA(Index i) {
        TwinMatch best{queries[i].address, {}, kInfinity};
        sweep.ForEachNear(queries[i].position, queries[i].reach, [&](Index target, double squared) {
          const TwinMatch match{
              best.query, {rank, target}, ghostFlags.Empty() ? squared : ghostFlags[target] & flag::kGhost};
          best = match.Beats(best) ? match : best;
        });
        return best;
      });
}

Buffer<TwinMatch> CollectBestMatches(const Buffer<TwinMatch>& made, Index ownCount) {
  std::vector<std::vector<TwinMatch>> replies(Ranks().Size());
  for (const TwinMatch& match : Download(made)) {
    if (match.twin.Exists()) {
      replies[match.query.rank].push_back(match);
    }
  }
  std::vector<TwinMatch> best(ownCount, TwinMatch{{}, {}, kInfinity});
  for (const std::vector<TwinMatch>& reply : Ranks().Exchange(std::move(replies))) {
    for (const TwinMatch& match : reply) {
      best[match.query.id] = match.Beats(best[match.query.id]) ? match : best[match.query.id];
    }
  }
  return Upload(best);
}

} // namespace

Neighbourhood::Neighbourhood(const MeshView& mesh) {
  if (Ranks().Size() > 1) {
    boxes_ = Ranks().AllGather(BoundsOf(mesh));
  }
}

std::vector<int> Neighbourhood::RanksNear(const std::vector<MergeCandidate>& candidates) const {
  Box bounds;
  for (const MergeCandidate& candidate : candidates) {
    bounds += Box::Around(candidate.position, candidate.reach);
  }
  std::vector<int> nearby;
  for (int rank = 0; rank < static_cast<int>(boxes_.size()); ++rank) {
    if (rank != Ranks().Rank() && boxes_[rank].Overlaps(bounds)) {
      nearby.push_back(rank);
    }
  }
  return nearby;
}

Buffer<MergeCandidate> Neighbourhood::WithForeign(Buffer<MergeCandidate> own) const {
  if (Ranks().Size() == 1) {
    return own;
  }
  std::vector<MergeCandidate> candidates = Download(own);
  std::vector<std::vector<MergeCandidate>> outgoing(Ranks().Size());
  for (const int rank : RanksNear(candidates)) {
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(outgoing[rank]),
                 [&](const MergeCandidate& candidate) { return IsNear(rank, candidate); });
  }
  for (const std::vector<MergeCandidate>& foreign : Ranks().Exchange(std::move(outgoing))) {
    candidates.insert(candidates.end(), foreign.begin(), foreign.end());
  }
  return Upload(candidates);
}

Buffer<Address> FindTwins(const Neighbourhood& neighbourhood, Buffer<MergeCandidate> queries,
                          Span<const Vec3> targets, Span<const std::uint8_t> ghostFlags) {
  const Index ownCount = queries.Count();
  Buffer<TwinMatch> matches =
      MatchOnThisRank(neighbourhood.WithForeign(std::move(queries)).Read(), targets, ghostFlags);
  if (Ranks().Size() > 1) {
    matches = CollectBestMatches(matches, ownCount);
  }
  const Span<const TwinMatch> best = matches.Read();
  return Tabulate<Address>(
      "take twins", ownCount, GYRE_LAMBDA(Index i) { return best[i].twin; });
}

} // namespace gyre::GYRE_BACKEND
