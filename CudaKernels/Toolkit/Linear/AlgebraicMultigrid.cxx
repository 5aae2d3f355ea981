#include "Toolkit/Linear/AlgebraicMultigrid.h"

#include "Core/Math/Vec.h"
#include "Toolkit/Linear/Aggregation.h"
#include "Toolkit/Linear/Cycle.h"
#include "Toolkit/Linear/DenseInverse.h"

#include <array>
#include <deque>

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kDenseRows = 150;
/// Below this, messages cost more than every rank doing all the work.
constexpr std::int64_t kGatheredRows = 3000;
/// A level that keeps more of its rows than this has stopped coarsening.
constexpr double kStalledShare = 0.8;

struct Level {
  Sparse matrix;
  const Halo* layout = nullptr;
  /// The size of the terms that each diagonal entry was summed from.
  Buffer<double> scales;
  /// One over each row's absolute sum, which scales the spectrum into [0, 1].
  Buffer<double> steps;
  Sparse prolongation;
  Sparse restriction;
  /// For the last level, where it is small.
  Sparse inverse;
  /// Where the next level is this one again, whole on every rank: its rows, and where this rank's start.
  std::unique_ptr<GatherPlan> gatherer;
  Index firstGathered = 0;
  /// Of the next level, in each cycle of this one.
  int visits = 1;
};

int CostPerRow(const SparseView& matrix) {
  return 1 + matrix.columns.Count() / (8 * matrix.Rows() + 1);
}

/// out = base + factor matrix in, where `base` may be empty.
void MultiplyAdd(const char* label, const SparseView& matrix, Span<const double> in, double factor,
                 Span<const double> base, Span<double> out) {
  ForEachLong(
      label, matrix.Rows(), CostPerRow(matrix),
      GYRE_LAMBDA(Index i) { out[i] = (base.Empty() ? 0 : base[i]) + factor * matrix.RowTimes(i, in); });
}

Buffer<double> SmoothingSteps(const SparseView& matrix, Span<const double> scales) {
  return Tabulate<double>(
      "size smoothing steps", matrix.Rows(), GYRE_LAMBDA(Index i) {
        double sum = 0;
        matrix.ForEachInRow(i, [&](Index, double value) { sum += std::fabs(value); });
        return sum > kNullShare * scales[i] ? 1 / sum : 0;
      });
}

Buffer<double> CoarsenScales(const Level& fine) {
  const Span<const double> own = fine.scales.Read();
  const Buffer<double> withGhosts = fine.layout->Tabulate<double>(
      "share scales", GYRE_LAMBDA(Index i) { return own[i]; });
  Buffer<double> scales(fine.restriction.Rows());
  MultiplyAdd("coarsen scales", fine.restriction.Read(), withGhosts.Read(), 1, {}, scales.Write());
  return scales;
}

/// Galerkin's coarse matrix. Sets the transfers of `fine`, and the layout.
Level Coarsen(Level& fine, bool isFinest, Halo& layout) {
  const auto ghostRowsOf = [&](const Sparse& rows) {
    return layout.IsShared() ? FetchRows(rows.Read(), layout, fine.layout->Ghosts()) : Sparse();
  };
  fine.prolongation = InterpolateFromAggregates(fine.matrix.Read(), *fine.layout, layout);
  const Sparse ghostProlongation = ghostRowsOf(fine.prolongation);
  const StackedRows prolongation{fine.prolongation.Read(), ghostProlongation.Read()};
  fine.restriction = Transpose(prolongation, layout.Owned());
  const Sparse half = Multiply(fine.matrix.Read(), prolongation, isFinest ? 14 : 32);
  const Sparse ghostHalf = ghostRowsOf(half);
  Sparse matrix = Multiply(fine.restriction.Read(), {half.Read(), ghostHalf.Read()}, isFinest ? 64 : 128);
  layout.Connect();
  return {std::move(matrix), &layout, CoarsenScales(fine)};
}

Level Gather(Level& spread, Halo& layout) {
  const std::vector<Index> starts = StartsOfRanks(spread.layout->Owned(), "coarse unknowns");
  std::vector<Address> all;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    for (Index id = 0; id < starts[rank + 1] - starts[rank]; ++id) {
      all.push_back({rank, id});
    }
  }
  spread.gatherer = std::make_unique<GatherPlan>(Upload(all).Read());
  spread.firstGathered = starts[Ranks().Rank()];
  layout = Halo(starts.back(), false);
  const Span<const double> scales = spread.scales.Read();
  return {FetchRows(spread.matrix.Read(), *spread.layout, all,
                    [&](const Address& column) { return starts[column.rank] + column.id; }),
          &layout,
          spread.gatherer->Fetch<double>(
              "gather scales", GYRE_LAMBDA(Index i) { return scales[i]; })};
}

Buffer<double> GatherVector(const GatherPlan& gatherer, Span<const double> values) {
  return gatherer.Fetch<double>(
      "gather vector", GYRE_LAMBDA(Index i) { return values[i]; });
}

/// One Jacobi step. An empty `from` stands for zero.
void JacobiStep(const Level& level, double weight, Span<const double> load, Span<double> from,
                Span<double> to) {
  const SparseView matrix = level.matrix.Read();
  const Span<const double> steps = level.steps.Read();
  ForEachLong(
      "smooth", matrix.Rows(), CostPerRow(matrix), GYRE_LAMBDA(Index i) {
        to[i] = from.Empty() ? weight * steps[i] * load[i]
                             : from[i] + weight * steps[i] * (load[i] - matrix.RowTimes(i, from));
      });
}

/// Two Jacobi steps with these weights make the Chebyshev polynomial that is least on the upper spectrum.
std::array<double, 2> ChebyshevWeights() {
  constexpr double kLowest = 0.12;
  const double spread = (1 - kLowest) * std::cos(kPi / 4);
  return {2 / (1 + kLowest + spread), 2 / (1 + kLowest - spread)};
}

/// The steps of a cycle, as RunCycle() calls them, and their work space. A level that is replicated has no
/// smoother: its restriction is a gather, and its prolongation a copy.
class AlgebraicCycle {
public:
  explicit AlgebraicCycle(const std::vector<Level>& levels) : levels_(levels), states_(levels.size()) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const Index size = levels[level].layout->Size();
      states_[level].scratch = Buffer<double>(size);
      states_[level].load = Buffer<double>(level > 0 ? size : 0);
      states_[level].solution = Buffer<double>(level > 0 ? size : 0);
    }
  }

  void Apply(Span<const double> load, Span<double> x) {
    finestRhs_ = load;
    finestSolution_ = x;
    states_[0].isZero = true;
    RunCycle(*this, 0, static_cast<int>(levels_.size()) - 1);
  }

  void PreSmooth(int level) { Smooth(level); }
  void PostSmooth(int level) { Smooth(level); }
  bool NeedsAnotherVisit(int level) { return --states_[level].visitsLeft > 0; }

  void RestrictResidual(int level) {
    const Level& fine = levels_[level];
    State& coarse = states_[level + 1];
    coarse.visitsLeft = fine.visits;
    if (fine.gatherer) {
      coarse.load = GatherVector(*fine.gatherer, RhsOf(level));
      coarse.isZero = std::exchange(states_[level].isZero, false);
      return;
    }
    const Span<double> residual = states_[level].scratch.Write();
    fine.layout->Fill(SolutionOf(level));
    MultiplyAdd("level residual", fine.matrix.Read(), SolutionOf(level), -1, RhsOf(level), residual);
    fine.layout->Fill(residual);
    MultiplyAdd("restrict", fine.restriction.Read(), residual, 1, {}, coarse.load.Write());
    coarse.isZero = true;
  }

  void SolveCoarsest(int level) {
    if (const Sparse& inverse = levels_[level].inverse; !inverse.offsets.Empty()) {
      MultiplyAdd("solve coarsest", inverse.Read(), RhsOf(level), 1, {}, SolutionOf(level));
    } else {
      // Coarsening has stalled on a level that is too large to invert.
      PreSmooth(level);
      PostSmooth(level);
    }
  }

  void ProlongCorrection(int level) {
    const Level& fine = levels_[level];
    const Span<double> x = SolutionOf(level);
    const Span<double> correction = SolutionOf(level + 1);
    if (fine.gatherer) {
      CopyBytes(x.Data(), correction.Data() + fine.firstGathered, fine.layout->Owned() * sizeof(double));
      return;
    }
    levels_[level + 1].layout->Fill(correction);
    MultiplyAdd("prolong", fine.prolongation.Read(), correction, 1, x, x);
  }

private:
  struct State {
    Buffer<double> load;
    Buffer<double> solution;
    Buffer<double> scratch;
    /// Whether the solution is still the zero guess, which is never stored.
    bool isZero = true;
    int visitsLeft = 0;
  };

  Span<const double> RhsOf(int level) const { return level == 0 ? finestRhs_ : states_[level].load.Read(); }
  Span<double> SolutionOf(int level) {
    return level == 0 ? finestSolution_ : states_[level].solution.Write();
  }

  /// The Jacobi steps are even in number, so they end in the vector that they start from.
  void Smooth(int level) {
    if (levels_[level].gatherer) {
      return;
    }
    Span<double> from = SolutionOf(level);
    Span<double> to = states_[level].scratch.Write();
    for (const double weight : ChebyshevWeights()) {
      const bool isZero = std::exchange(states_[level].isZero, false);
      if (!isZero) {
        levels_[level].layout->Fill(from);
      }
      JacobiStep(levels_[level], weight, RhsOf(level), isZero ? Span<double>() : from, to);
      std::swap(from, to);
    }
  }

  const std::vector<Level>& levels_;
  std::vector<State> states_;
  Span<const double> finestRhs_;
  Span<double> finestSolution_;
};

class AlgebraicMultigrid : public Multigrid {
public:
  AlgebraicMultigrid(Sparse matrix, const Halo& layout) {
    Buffer<double> diagonal = DiagonalOf(matrix.Read());
    levels_.push_back({std::move(matrix), &layout, std::move(diagonal)});
    while (AddLevel()) {
    }
  }

  void Apply(Span<double> in, Span<double> out) const override {
    levels_[0].layout->Fill(in);
    MultiplyAdd("apply matrix", levels_[0].matrix.Read(), in, 1, {}, out);
  }

  LinearMap MakeCycle() const override {
    return [cycle = std::make_shared<AlgebraicCycle>(levels_)](Span<double> load, Span<double> x) {
      cycle->Apply(load, x);
    };
  }

private:
  bool AddLevel() {
    Level& last = levels_.back();
    const Halo& layout = *last.layout;
    const auto rows = layout.Total<std::int64_t>(layout.Owned());
    const bool isStalled = static_cast<double>(rows) > kStalledShare * static_cast<double>(rowsAbove_);
    if (layout.IsShared() && (rows <= kGatheredRows || isStalled)) {
      rowsAbove_ = kNoLevel;
      levels_.push_back(Gather(last, layouts_.emplace_back()));
      return true;
    }
    if (rows <= kDenseRows) {
      last.inverse = GroupByDenseKey(last.matrix, last.scales.Read());
      return false;
    }
    last.steps = SmoothingSteps(last.matrix.Read(), last.scales.Read());
    if (isStalled) {
      return false;
    }
    Level coarse = Coarsen(last, coarsenings_++ == 0, layouts_.emplace_back());
    rowsAbove_ = rows;
    // A W-cycle keeps the rate of a deep hierarchy, where the next level is cheap enough to visit twice.
    const auto entries = [&](const Level& level) {
      return layout.Total(static_cast<double>(level.matrix.columns.Size()));
    };
    const bool isCheap = entries(coarse) < (coarsenings_ == 1 ? 0.8 : 0.4) * entries(last);
    last.visits = isCheap && layout.Total<std::int64_t>(coarse.matrix.Rows()) > kDenseRows ? 2 : 1;
    levels_.push_back(std::move(coarse));
    return true;
  }

  static constexpr std::int64_t kNoLevel = std::numeric_limits<std::int64_t>::max();

  std::vector<Level> levels_;
  std::deque<Halo> layouts_;
  std::int64_t rowsAbove_ = kNoLevel;
  int coarsenings_ = 0;
};

} // namespace

std::unique_ptr<Multigrid> BuildAlgebraicMultigrid(Sparse matrix, const Halo& layout) {
  return std::make_unique<AlgebraicMultigrid>(std::move(matrix), layout);
}

} // namespace gyre::GYRE_BACKEND
