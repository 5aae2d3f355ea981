#include "Toolkit/Holes/Inpainting.h"

#include "Core/Exec/Primitives/Atomic.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The first guess: ring after ring, a node takes the mean of the neighbours that have a value. Collective.
void MarchInwards(const NodeGraph& graph, Span<const Index> wanted, Span<std::uint8_t> isKnown,
                  Span<Packet> values) {
  constexpr Index kMaxRings = 64;
  const ListsView<Index> links = graph.links.Read();
  Buffer<Index> ringBuffer = Tabulate<Index>(
      "start rings", isKnown.Count(), GYRE_LAMBDA(Index i) { return isKnown[i] != 0 ? 0 : kMaxRings; });
  const Span<Index> rings = ringBuffer.Write();
  for (Index ring = 1; ring < kMaxRings; ++ring) {
    const auto reach = GYRE_LAMBDA(Index i) {
      const Index node = wanted[i];
      Packet sum{};
      int count = 0;
      for (const Index other : isKnown[node] == 0 ? links[node] : Span<const Index>()) {
        if (AtomicLoad(rings[other]) < ring) {
          sum += values[other];
          ++count;
        }
      }
      if (count > 0) {
        values[node] = sum / count;
        isKnown[node] = 1;
        AtomicStore(rings[node], ring);
      }
      return count > 0;
    };
    if (!Ranks().Any(CountIf("march into holes", wanted.Count(), reach) > 0)) {
      break;
    }
    graph.layout.Fill(rings);
    graph.layout.Fill(values);
  }
  graph.layout.Fill(isKnown);
}

Packet RatiosOf(const Packet& numerators, const Packet& denominators) {
  Packet ratios{};
  for (int k = 0; k < 4; ++k) {
    ratios[k] = denominators[k] > 0 ? numerators[k] / denominators[k] : 0;
  }
  return ratios;
}

/// Conjugate gradients on the normal equations, for each component by itself. `affected` has the nodes whose
/// roughness depends on an unknown. Collective.
void MinimiseRoughness(const Halo& layout, const Roughness& roughness, Span<const Index> unknowns,
                       Span<const Index> affected, Span<Packet> values, double tolerance) {
  constexpr int kMaxIterations = 1000;
  const LinkWeights rows = roughness.Rows();
  const LinkWeights columns = roughness.Columns();
  Buffer<Packet> directionBuffer = Buffer<Packet>::Zeros(layout.Size());
  Buffer<Packet> imageBuffer = Buffer<Packet>::Zeros(layout.Size());
  Buffer<Packet> residualBuffer = Buffer<Packet>::Zeros(unknowns.Size());
  const Span<Packet> direction = directionBuffer.Write();
  const Span<Packet> image = imageBuffer.Write();
  const Span<Packet> residuals = residualBuffer.Write();
  // The first pass takes the values themselves for the direction, and so finds their residual.
  Span<const Packet> applied = values;
  Packet squares{};
  Packet goal{};
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const auto apply = GYRE_LAMBDA(Index i) {
      const Packet rough = image[affected[i]] = rows.Apply(affected[i], applied);
      return Times(rough, rough);
    };
    const Packet curvature =
        layout.Total(Reduce("find roughness", affected.Count(), Packet{}, apply, Plus()));
    layout.Fill(image);
    const Packet step = iteration == 0 ? Packet{1, 1, 1, 1} : RatiosOf(squares, curvature);
    const auto advance = GYRE_LAMBDA(Index i) {
      values[unknowns[i]] += Times(direction[unknowns[i]], step);
      residuals[i] -= Times(columns.Apply(unknowns[i], image), step);
      return Times(residuals[i], residuals[i]);
    };
    Packet next = layout.Total(Reduce("inpaint", unknowns.Count(), Packet{}, advance, Plus()));
    goal = iteration == 0 ? next * (tolerance * tolerance) : goal;
    bool isDone = true;
    for (int k = 0; k < 4; ++k) {
      // A component that has converged takes no more steps.
      next[k] = next[k] > goal[k] ? next[k] : 0;
      isDone = isDone && next[k] == 0;
    }
    if (isDone) {
      break;
    }
    const Packet turn = RatiosOf(next, squares);
    ForEach(
        "turn the direction", unknowns.Count(), GYRE_LAMBDA(Index i) {
          direction[unknowns[i]] = residuals[i] + Times(direction[unknowns[i]], turn);
        });
    layout.Fill(direction);
    squares = next;
    applied = direction;
  }
  layout.Fill(values);
}

} // namespace

void Inpaint(const NodeGraph& graph, Span<const std::uint8_t> isWanted, Span<std::uint8_t> isKnown,
             Span<Packet> values, double tolerance) {
  const Index count = graph.layout.Owned();
  const ListsView<Index> links = graph.links.Read();
  const Buffer<Index> wanted = Select(
      "list wanted nodes", count, GYRE_LAMBDA(Index i) { return isWanted[i] != 0; });
  if (!Ranks().Any(!wanted.Empty())) {
    return;
  }
  MarchInwards(graph, wanted.Read(), isKnown, values);
  const Buffer<Index> unknowns = KeepIf(
      "list unknowns", wanted.Read(), GYRE_LAMBDA(Index node) { return isKnown[node] != 0; });
  const Buffer<Index> affected = Select(
      "list the nodes around holes", count, GYRE_LAMBDA(Index i) {
        bool isNear = isWanted[i] != 0;
        for (const Index other : links[i]) {
          isNear = isNear || isWanted[other] != 0;
        }
        return isNear && isKnown[i] != 0;
      });
  const Roughness roughness(graph, isKnown, affected.Read());
  MinimiseRoughness(graph.layout, roughness, unknowns.Read(), affected.Read(), values, tolerance);
  const Span<const Index> solved = unknowns.Read();
  const LinkWeights columns = roughness.Columns();
  ForEach(
      "drop undetermined nodes", solved.Count(),
      GYRE_LAMBDA(Index i) { isKnown[solved[i]] = columns.Norms(solved[i])[0] > 0; });
  graph.layout.Fill(isKnown);
}

} // namespace gyre::GYRE_BACKEND
