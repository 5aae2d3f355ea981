// Label propagation with a bounded number of rounds. Labels come from positions, so the partition does not
// matter.
#include "Toolkit/Holes/SmallHoles.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Gives each listed node the least label within this many links. Nodes outside the holes have the label
/// infinity. Collective.
void SpreadLeastLabels(const NodeGraph& graph, Span<const Index> nodes, int rounds, Buffer<double>& labels) {
  constexpr int kRoundsBetweenChecks = 4;
  const ListsView<Index> links = graph.links.Read();
  graph.layout.Fill(labels.Write());
  Buffer<double> next = Copy(labels.Read());
  for (int round = 1; round <= rounds; ++round) {
    const Span<const double> before = labels.Read();
    const Span<double> after = next.Write();
    ForEach(
        "spread labels of holes", nodes.Count(), GYRE_LAMBDA(Index i) {
          double least = before[nodes[i]];
          for (const Index other : links[nodes[i]]) {
            least = Min(least, before[other]);
          }
          after[nodes[i]] = least;
        });
    graph.layout.Fill(after);
    std::swap(labels, next);
    const auto hasChanged = GYRE_LAMBDA(Index i) {
      return after[nodes[i]] != before[nodes[i]];
    };
    if (round % kRoundsBetweenChecks == 0 &&
        !Ranks().Any(CountIf("compare labels of holes", nodes.Count(), hasChanged) > 0)) {
      return;
    }
  }
}

} // namespace

Buffer<std::uint8_t> MarkSmallHoles(const NodeGraph& nodeGraph, Span<const std::uint8_t> isInHole, int reach,
                                    bool mustBeEnclosed) {
  const NodeGraphView graph = nodeGraph.Read();
  const Halo& layout = nodeGraph.layout;
  const Buffer<Index> nodeBuffer = Select(
      "list the nodes of holes", layout.Owned(), GYRE_LAMBDA(Index i) { return isInHole[i] != 0; });
  Buffer<double> labelBuffer = layout.Tabulate<double>(
      "label holes", GYRE_LAMBDA(Index i) {
        // No grid has two nodes at one height along this direction.
        const Vec3 upwards{0.7548776662466927, 0.5698402909980532, 0.3247179572447460};
        return isInHole[i] != 0 ? Dot(graph.positions[i], upwards) : kInfinity;
      });
  SpreadLeastLabels(nodeGraph, nodeBuffer.Read(), reach, labelBuffer);

  // A larger hole still has several labels, and two meet within twice the reach of each of its nodes.
  const Span<const double> labels = labelBuffer.Read();
  Buffer<double> verdictBuffer = layout.Tabulate<double>(
      "find large holes", GYRE_LAMBDA(Index i) {
        if (isInHole[i] == 0) {
          return kInfinity;
        }
        bool isSmall = !mustBeEnclosed || graph.kinds[i] == NodeKind::Inner;
        for (const Index other : graph.links[i]) {
          isSmall = isSmall && (isInHole[other] == 0 || labels[other] == labels[i]);
        }
        return isSmall ? 1.0 : 0.0;
      });
  SpreadLeastLabels(nodeGraph, nodeBuffer.Read(), 2 * reach, verdictBuffer);
  const Span<const double> verdicts = verdictBuffer.Read();
  return Tabulate<std::uint8_t>(
      "mark small holes", layout.Size(), GYRE_LAMBDA(Index i) { return verdicts[i] == 1; });
}

} // namespace gyre::GYRE_BACKEND
