#include "Analysis/Cleaning/Surroundings.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A node of a grid has at most this many links. Others have enough neighbours without diagonals.
constexpr int kGridLinks = 6;

/// The links of each node of a grid, ghosts included, padded with kNone. Their far ends join the ghosts of
/// `wider`. Collective.
Buffer<Index> ListGridLinks(const NodeGraph& graph, Halo& wider) {
  const ListsView<Index> links = graph.links.Read();
  const Index owned = graph.layout.Owned();
  const Index most = 2 * graph.dimension;
  const Index rank = Ranks().Rank();
  const Buffer<Address> ghostBuffer = Upload(graph.layout.Ghosts());
  const Span<const Address> ghosts = ghostBuffer.Read();
  wider.LocalIndicesOf(ghosts);
  const auto linkOf = GYRE_LAMBDA(Index node, int k) {
    return k < links[node].Count() && links[node].Count() <= most ? links[node][k] : kNone;
  };
  Buffer<Index> table(std::size_t{kGridLinks} * graph.layout.Size());
  const Span<Index> out = table.Write();
  for (int k = 0; k < kGridLinks; ++k) {
    const Buffer<Address> ends = graph.layout.Tabulate<Address>(
        "address links", GYRE_LAMBDA(Index i) {
          const Index other = linkOf(i, k);
          return other < owned ? Address{rank, other} : ghosts[other - owned];
        });
    const Buffer<Index> farBuffer = wider.LocalIndicesOf(ends.Read().Slice(owned, ghosts.Size()));
    const Span<const Index> ofGhosts = farBuffer.Read();
    ForEach(
        "list the links of grids", graph.layout.Size(), GYRE_LAMBDA(Index i) {
          out[std::size_t{kGridLinks} * i + k] = i < owned ? linkOf(i, k) : ofGhosts[i - owned];
        });
  }
  wider.Connect();
  return table;
}

/// A diagonal neighbour is one that two of a node's links lead on to.
Surroundings FindSurroundings(const NodeGraph& nodeGraph) {
  const NodeGraphView graph = nodeGraph.Read();
  Surroundings found{Halo(nodeGraph.layout.Owned()), {}, {}, graph.dimension};
  const Buffer<Index> tableBuffer = ListGridLinks(nodeGraph, found.layout);
  const Span<const Index> table = tableBuffer.Read();
  const auto neighboursOf = GYRE_LAMBDA(Index node, Emit<Index> & emit) {
    const auto linksOf = [&](Index i) { return table.Slice(std::size_t{kGridLinks} * i, kGridLinks); };
    const auto leadsTo = [&](Index from, Index to) {
      bool leads = false;
      for (const Index other : linksOf(from)) {
        leads = leads || other == to;
      }
      return leads;
    };
    for (const Index other : graph.links[node]) {
      emit(other);
    }
    const Span<const Index> own = linksOf(node);
    for (int a = 0; a < kGridLinks && own[a] != kNone; ++a) {
      for (int b = 0; b < a; ++b) {
        for (const Index opposite : linksOf(own[a])) {
          if (opposite != kNone && opposite != node && leadsTo(own[b], opposite) &&
              !leadsTo(node, opposite)) {
            emit(opposite);
          }
        }
      }
    }
  };
  found.neighbours = Expand<Index>("list surroundings", found.layout.Owned(), neighboursOf);
  found.positions = found.layout.Tabulate<Vec3>(
      "place surroundings", GYRE_LAMBDA(Index i) { return graph.positions[i]; });
  return found;
}

template <Location Where>
struct SurroundingsAt : Surroundings {
  static SurroundingsAt Build(DeviceMesh& mesh) { return {FindSurroundings(NodeGraphOf(mesh, Where))}; }
};

} // namespace

const Surroundings& SurroundingsOf(DeviceMesh& mesh, Location location) {
  if (location == Location::Points) {
    return mesh.DerivedOnAllRanks(SurroundingsAt<Location::Points>::Build);
  }
  return mesh.DerivedOnAllRanks(SurroundingsAt<Location::Cells>::Build);
}

} // namespace gyre::GYRE_BACKEND
