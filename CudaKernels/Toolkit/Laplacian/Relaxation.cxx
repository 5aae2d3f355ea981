#include "Toolkit/Laplacian/Relaxation.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr std::uint8_t kUncoloured = 0xff;
/// A node whose neighbours have all the other colours takes the last, even if a neighbour has that too.
constexpr int kMaxColours = 64;

Buffer<std::uint8_t> ChequerColours(const Index3& size) {
  return Tabulate<std::uint8_t>(
      "colour a grid", CountOf(size), GYRE_LAMBDA(Index i) {
        const Index3 at = Unflatten(i, size);
        return (at[0] + at[1] + at[2]) % 2;
      });
}

/// Parallel graph colouring (Jones and Plassmann 1993): a node takes the lowest free colour once its
/// neighbours of higher priority have theirs.
Buffer<std::uint8_t> GreedyColours(const DiscreteLaplacian& laplacian) {
  const LaplacianView view = laplacian.Read();
  const Halo& layout = laplacian.layout;
  const int rank = Ranks().Rank();
  const Buffer<std::uint64_t> priorityBuffer = layout.Tabulate<std::uint64_t>(
      "rank nodes", GYRE_LAMBDA(Index i) {
        return Scramble(Address{rank, i}.Key());
      });
  const Span<const std::uint64_t> priorities = priorityBuffer.Read();
  Buffer<std::uint8_t> colourBuffer = Buffer<std::uint8_t>::AllBitsSet(layout.Size());
  for (std::int64_t left = 1; left > 0;) {
    const Span<const std::uint8_t> before = colourBuffer.Read();
    colourBuffer = layout.Tabulate<std::uint8_t>(
        "colour nodes", GYRE_LAMBDA(Index i) {
          if (before[i] != kUncoloured) {
            return before[i];
          }
          bool waits = false;
          std::uint64_t taken = 0;
          view.ForEachLink(i, [&](const NodeLink& link) {
            const std::uint8_t colour = before[link.other];
            waits = waits || (colour == kUncoloured && priorities[link.other] > priorities[i]);
            taken |= colour == kUncoloured ? 0 : std::uint64_t{1} << colour;
          });
          std::uint8_t lowest = 0;
          while (lowest + 1 < kMaxColours && (taken >> lowest & 1) != 0) {
            ++lowest;
          }
          return waits ? kUncoloured : lowest;
        });
    const Span<const std::uint8_t> colours = colourBuffer.Read();
    left = layout.Sum<std::int64_t>(
        "count uncoloured", GYRE_LAMBDA(Index i) { return std::int64_t{colours[i] == kUncoloured ? 1 : 0}; });
  }
  return colourBuffer;
}

int CountColours(const Halo& layout, Span<const std::uint8_t> colours) {
  return 1 + Ranks().Max(Reduce<int>(
                 "count colours", layout.Owned(), 0, GYRE_LAMBDA(Index i) { return int{colours[i]}; },
                 Maximum()));
}

/// Young's optimal SOR factor. The Jacobi spectral radius in it is exact for a uniform box with Dirichlet
/// sides, and is otherwise estimated from the node count.
double OverRelaxation(const DiscreteLaplacian& laplacian) {
  if (laplacian.isSkew) {
    return 1;
  }
  const LaplacianView view = laplacian.Read();

  const auto nodes = static_cast<double>(laplacian.layout.Total<std::int64_t>(laplacian.layout.Owned()));
  double jacobiRate = std::cos(kPi / (1 + std::pow(nodes, 1.0 / laplacian.SpannedDimension())));
  if (laplacian.box) {
    Vec<2> mean{};
    for (int axis = 0; axis < view.dimension; ++axis) {
      const auto [low, high] = laplacian.box->AxisAlong(axis).ends;
      const double cells = view.box.cells[axis];
      mean += Vec<2>{std::cos(kPi / cells), 1} * (cells > 1 ? std::pow(cells / (high - low), 2) : 0);
    }
    jacobiRate = mean[1] > 0 ? mean[0] / mean[1] : 0;
  }
  return 2 / (1 + std::sqrt(1 - jacobiRate * jacobiRate));
}

Buffer<double> RelaxationFactors(const DiscreteLaplacian& laplacian, const ConditionsView& conditions,
                                 double weight, bool isJacobi) {
  const LaplacianView view = laplacian.Read();
  return Tabulate<double>(
      "relaxation factors", laplacian.layout.Owned(), GYRE_LAMBDA(Index i) {
        double diagonal = conditions.DirichletConductanceAt(view, i);
        // Jacobi's method diverges unless negative conductances are left out.
        view.ForEachLink(i, [&](const NodeLink& link) {
          diagonal += link.other == i ? 0 : (isJacobi ? Max(link.conductance, 0.0) : link.conductance);
        });
        return conditions.IsFree(i) && diagonal > 0 ? weight / diagonal : 0;
      });
}

} // namespace

std::vector<double> SolveByRelaxation(const DiscreteLaplacian& laplacian, const ConditionsView& conditions,
                                      bool isSingular, PoissonSolver solver, const LinearSystem& system,
                                      Span<double> x) {
  if (solver == PoissonSolver::Jacobi) {
    // Undamped Jacobi does not reduce the chequerboard mode of a pure Neumann problem.
    const double weight = isSingular || laplacian.isSkew ? 0.8 : 1;
    return Relax(system, RelaxationFactors(laplacian, conditions, weight, true).Read(), {}, 1, x);
  }
  const Buffer<std::uint8_t> colours =
      laplacian.box ? ChequerColours(laplacian.Read().box.size) : GreedyColours(laplacian);
  const int colourCount = CountColours(laplacian.layout, colours.Read());
  return Relax(system, RelaxationFactors(laplacian, conditions, OverRelaxation(laplacian), false).Read(),
               colours.Read(), colourCount, x);
}

} // namespace gyre::GYRE_BACKEND
