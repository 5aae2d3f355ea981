#include "Mesh/Topology/Skin/MergeCandidates.h"

#include "Mesh/Topology/Skin/Sweep.h"

namespace gyre::GYRE_BACKEND {
namespace {

Box BoundsOf(const MeshView& mesh) {
  return Reduce(
      "bound points", mesh.pointCount, Box(), GYRE_LAMBDA(Index p) { return Box::Around(mesh.Position(p)); },
      Plus());
}

struct Offer {
  Address query;
  Address twin;
  double cost;

  GYRE_HOST_FN bool Beats(const Offer& other) const {
    return cost < other.cost || (cost == other.cost && twin.Key() < other.twin.Key());
  }
};

Buffer<Offer> MakeOffers(Span<const MergeCandidate> queries, Span<const Vec3> targets,
                         Span<const std::uint8_t> ghostFlags) {
  const Sweep sorted = SweepOver(queries.Empty() ? Span<const Vec3>() : targets);
  const SweepView sweep = sorted.Read();
  const Index rank = Ranks().Rank();
  return Tabulate<Offer>(
      "find twins", queries.Count(), GYRE_LAMBDA(Index i) {
        Offer best{queries[i].address, {}, kInfinity};
        sweep.ForEachNear(queries[i].position, queries[i].reach, [&](Index target, double squared) {
          const Offer offer{
              best.query, {rank, target}, ghostFlags.Empty() ? squared : ghostFlags[target] & flag::kGhost};
          best = offer.Beats(best) ? offer : best;
        });
        return best;
      });
}

Buffer<Offer> CollectBestOffers(const Buffer<Offer>& made, Index ownCount) {
  std::vector<std::vector<Offer>> replies(Ranks().Size());
  for (const Offer& offer : Download(made)) {
    if (offer.twin.Exists()) {
      replies[offer.query.rank].push_back(offer);
    }
  }
  std::vector<Offer> best(ownCount, Offer{{}, {}, kInfinity});
  for (const std::vector<Offer>& reply : Ranks().Exchange(std::move(replies))) {
    for (const Offer& offer : reply) {
      best[offer.query.id] = offer.Beats(best[offer.query.id]) ? offer : best[offer.query.id];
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
  std::vector<int> near;
  for (int rank = 0; rank < static_cast<int>(boxes_.size()); ++rank) {
    if (rank != Ranks().Rank() && boxes_[rank].Overlaps(bounds)) {
      near.push_back(rank);
    }
  }
  return near;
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
  Buffer<Offer> offers =
      MakeOffers(neighbourhood.WithForeign(std::move(queries)).Read(), targets, ghostFlags);
  if (Ranks().Size() > 1) {
    offers = CollectBestOffers(offers, ownCount);
  }
  const Span<const Offer> best = offers.Read();
  return Tabulate<Address>(
      "take twins", ownCount, GYRE_LAMBDA(Index i) { return best[i].twin; });
}

} // namespace gyre::GYRE_BACKEND
